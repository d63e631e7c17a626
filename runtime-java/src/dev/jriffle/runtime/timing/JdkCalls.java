package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.edit.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a call into the JDK does to its receiver, as far as its name tells. A wrong guess only costs a trial. */
final class JdkCalls {
    private static final String[] SHARED = {"java.util.", "java.text.", "java.lang.Iterable", "java.lang.StringBuffer", "java.lang.Thread"};
    private static final String[] UNCHANGING = {
        "java.util.function.", "java.util.stream.", "java.util.logging.", "java.util.regex.", "java.util.Optional", "java.util.Locale", "java.util.UUID",
        "java.util.concurrent.TimeUnit", "java.util.concurrent.Callable", "java.util.concurrent.ThreadLocalRandom", "java.lang.ThreadLocal",
    };
    private static final String[] READERS = {
        "get", "is", "size", "contains", "peek", "first", "last", "indexOf", "to", "stream", "forEach", "keySet", "values", "entrySet",
        "iterator", "has", "next", "equals", "available", "intValue", "longValue", "sum", "length",
    };
    private static final String[] LOCKERS = {"lock", "tryLock"};
    /** No other thread can tell when these are called. */
    private static final String[] UNSEEN = {"unlock", "readLock", "writeLock", "newCondition", "getName", "getId", "start", "join", "setDaemon"};
    private static final String[] WITH_DEFAULTS = {"java.lang.System", "java.util.Locale", "java.util.TimeZone"};

    private JdkCalls() {}

    /** The act of a call with a receiver. Null if it is no site. */
    static String act(Member method) {
        boolean isSignal = method.name.startsWith("notify") || method.name.equals("wait");
        boolean isShared = Frames.startsWithAny(method.owner, SHARED) && !Frames.startsWithAny(method.owner, UNCHANGING);
        if (!isSignal && (!isShared || Frames.startsWithAny(method.name, UNSEEN))) {
            return null;
        }
        if (method.owner.startsWith("java.util.concurrent.locks.") && Frames.startsWithAny(method.name, LOCKERS)) {
            return Site.LOCK;
        }
        return Frames.startsWithAny(method.name, READERS) && !method.name.startsWith("getAnd") ? Site.READ : Site.WRITE;
    }

    /** The act of a static call. Null unless it uses one of the JVM's defaults. */
    static String actOnDefaults(Member method) {
        if (!Frames.startsWithAny(method.owner, WITH_DEFAULTS)) {
            return null;
        }
        boolean reads = method.name.equals("getDefault") || method.name.startsWith("getPropert");
        return reads ? Site.READ : method.name.startsWith("set") || method.name.startsWith("clear") ? Site.WRITE : null;
    }

    /** Whether it may be one of the collections that specs/timing/collections.toml has sites in. */
    static boolean isUnsynchronised(Object receiver) {
        return receiver instanceof ArrayList || receiver instanceof HashMap || receiver instanceof HashSet
                || receiver instanceof LinkedList || receiver instanceof ArrayDeque || receiver instanceof TreeMap
                || receiver instanceof TreeSet || receiver instanceof PriorityQueue;
    }
}
