package dev.jriffle.runtime.reads;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.wire.Atom;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Says on whose behalf a read is made. */
final class Attribution {
    /** They read only for their caller, whoever that is. */
    private static final String[] GO_BETWEENS = {
        "dev.jriffle.runtime.", "java.lang.Jriffle", "java.time.Clock", "java.util.Random", "java.util.random.",
        "jdk.internal.util.random.", "java.util.concurrent.ThreadLocalRandom", "java.util.Collections", "java.math.BigInteger",
        "java.util.Calendar", "java.util.JapaneseImperialCalendar", "sun.util.BuddhistCalendar",
        "sun.util.locale.provider.CalendarProviderImpl",
    };
    /** They read nothing themselves, so a source right above one was named by the program. */
    private static final String[] CALLBACKS = {
        "java.lang.ThreadLocal$", "java.util.stream.", "java.util.function.", "java.util.Optional", "java.util.Objects",
        "java.util.HashMap", "java.util.ArrayList", "java.util.concurrent.FutureTask", "java.util.concurrent.CompletableFuture",
    };
    private static final String[] REFLECTION = {"java.lang.reflect.", "jdk.internal.reflect.", "sun.reflect.", "java.lang.invoke."};

    /** By class: a kind, a class and a method name or prefix each. */
    private final TreeMap<String, List<String[]>> sources = new TreeMap<>();

    Attribution(List<Atom> atoms) {
        for (Atom atom : atoms) {
            String[] source = atom.items();
            if (source.length != 3) {
                throw atom.malformed("expected what is read, a class and a method");
            }
            sources.putIfAbsent(source[1], new ArrayList<String[]>());
            sources.get(source[1]).add(source);
        }
    }

    /** The first six fields of the read, or null if the JDK reads for its own ends. */
    String siteOf(String kind, String fallback, StackTraceElement[] stack) {
        String source = fallback;
        int below = 0;
        for (; below < stack.length; below++) {
            String frameKind = kindOf(stack[below]);
            if (frameKind == null && !Frames.isIn(GO_BETWEENS, stack[below])) {
                break;
            }
            source = kind.equals(frameKind) ? nameOf(stack[below]) : source;
        }
        int caller = 0;
        for (; caller < stack.length && Frames.isJdk(stack[caller]); caller++) {
            // Which of its callers sets a JDK class up is an accident.
            if (stack[caller].getMethodName().equals("<clinit>")) {
                return null;
            }
        }
        if (below == stack.length || (below < caller && !callsBack(stack[below]))) {
            return null;
        }
        // A method reference that a pool's thread runs has no frame of the program's.
        StackTraceElement site = stack[caller < stack.length ? caller : below];
        return kind + "\t" + source + "\t" + Reads.escape(site.getClassName()) + "\t" + Reads.escape(site.getMethodName())
                + "\t" + Reads.escape(String.valueOf(site.getFileName())) + "\t" + Math.max(site.getLineNumber(), 0);
    }

    private static boolean callsBack(StackTraceElement frame) {
        return Frames.isIn(CALLBACKS, frame) || (Frames.isIn(REFLECTION, frame) && frame.getMethodName().startsWith("invoke"));
    }

    private String kindOf(StackTraceElement frame) {
        List<String[]> known = sources.get(frame.getClassName());
        for (int i = 0; known != null && i < known.size(); i++) {
            String method = known.get(i)[2];
            boolean isPrefix = method.endsWith("*");
            if (isPrefix ? frame.getMethodName().regionMatches(0, method, 0, method.length() - 1) : frame.getMethodName().equals(method)) {
                return known.get(i)[0];
            }
        }
        return null;
    }

    private static String nameOf(StackTraceElement frame) {
        String type = frame.getClassName().substring(frame.getClassName().lastIndexOf('.') + 1);
        return frame.getMethodName().equals("<init>") ? "new " + type : type + "." + frame.getMethodName();
    }
}
