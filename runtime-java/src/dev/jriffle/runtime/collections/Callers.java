package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Frames;

/** Finds the caller of a call without a stack trace, by reading only the classes of the frames above it. */
public abstract class Callers {
    /** Null on a JDK for which the catalogue has no such walk. */
    static Callers installed;

    protected static void install(Callers callers) {
        installed = callers;
    }

    /** Loads what the walk needs, which a hook could not do safely. */
    protected abstract void prepare();

    /** The name of the first class on the stack that is not the JDK's: empty if there is none, and null if only a stack trace can tell. */
    protected abstract String firstOutsideJdk();

    /** Whether a walk goes on past a frame of this class. */
    protected static boolean isPassedOver(Class<?> type) {
        String name = type.getName();
        // The frames of a lambda's class are in no stack trace.
        return Frames.isSurelyJdk(name) || name.contains("$$Lambda$") || type.getClassLoader() == null && Frames.hasSharedPrefix(name);
    }

    /** @param type where a walk stopped, or null at the bottom of the stack */
    protected static String nameOf(Class<?> type) {
        return type == null ? "" : Frames.hasSharedPrefix(type.getName()) ? null : type.getName();
    }
}
