package dev.jriffle.runtime;

import java.lang.reflect.Member;
import java.util.HashMap;

/**
 * For {@code jriffle debug}: the class whose members are ordered, or the place where a map was created.
 *
 * <p>Maps are created before the VM is up, so the class must have no static initializer.
 */
public final class Origins {
    /** A stack takes a few kilobytes for as long as its map lives. */
    private static final int MOST_STACKS = 50_000;

    private static boolean ofHashMaps;
    private static boolean ofConcurrentMaps;
    private static int stacks;

    /** What is being ordered, if it can tell where it was created. */
    public interface Created {
        /** Null if that is not known. */
        Throwable origin();
    }

    private Origins() {}

    static void start(ChosenCalls chosen) {
        ofHashMaps = chosen.mentions("HashMap");
        ofConcurrentMaps = chosen.mentions("ConcurrentHashMap");
    }

    public static boolean ofHashMaps() {
        return ofHashMaps;
    }

    public static boolean ofConcurrentMaps() {
        return ofConcurrentMaps;
    }

    /** Null once there are too many. Threads may race on the count, which need not be exact. */
    public static Throwable here() {
        if (stacks >= MOST_STACKS) {
            return null;
        }
        stacks++;
        return new Throwable();
    }

    /** Two fields of a record's line: the listed class and the creating stack. Either may be empty. */
    static String describe(String api, Object subject) {
        if (subject instanceof ArrayChoice) {
            return Orderings.plain(listedClass(api, ((ArrayChoice) subject).inOrder(Order.STOCK))) + "\t";
        }
        Object origin = null;
        if (subject instanceof Created) {
            origin = ((Created) subject).origin();
        } else if (subject instanceof HashMap<?, ?>) {
            origin = ((HashMap<?, ?>) subject).jriffle$origin;
        }
        return origin == null ? "\t" : "\t" + Frames.describe(((Throwable) origin).getStackTrace());
    }

    /** A listing may hold inherited members, so it is the most derived class that declares one. */
    private static String listedClass(String api, Object[] items) {
        Class<?> listed = null;
        for (Object item : items) {
            Class<?> owner = null;
            if (item instanceof Member) {
                owner = ((Member) item).getDeclaringClass();
            } else if (item instanceof Class<?> && api.endsWith("Classes")) {
                owner = ((Class<?>) item).getDeclaringClass();
            }
            if (owner != null && (listed == null || listed.isAssignableFrom(owner))) {
                listed = owner;
            }
        }
        return listed == null ? "" : listed.getName();
    }
}
