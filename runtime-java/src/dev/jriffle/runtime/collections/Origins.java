package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.wire.Line;
import dev.jriffle.runtime.wire.Settings;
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

    static void start(Settings settings) {
        ofHashMaps = settings.mentions("HashMap");
        ofConcurrentMaps = settings.mentions("ConcurrentHashMap");
    }

    static void stop() {
        ofHashMaps = false;
        ofConcurrentMaps = false;
        stacks = 0;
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

    /** Fills in the listed class or the creating stack, where one is known. */
    static void describe(String api, Object subject, Line line) {
        if (subject instanceof ArrayChoice) {
            line.subject(listedClass(api, ((ArrayChoice) subject).inOrder(Order.STOCK)));
        }
        Object origin = null;
        if (subject instanceof Created) {
            origin = ((Created) subject).origin();
        } else if (subject instanceof HashMap<?, ?>) {
            origin = ((HashMap<?, ?>) subject).jriffle$origin;
        }
        if (origin != null) {
            line.extraList(0, Frames.describe(((Throwable) origin).getStackTrace()));
        }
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
