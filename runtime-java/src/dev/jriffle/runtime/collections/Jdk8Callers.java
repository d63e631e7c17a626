package dev.jriffle.runtime.collections;

import sun.reflect.Reflection;

/** JDK 8 tells the class at a given depth of the stack. */
public final class Jdk8Callers extends Callers {
    /** Reflection, this class, the filter, two frames of {@link Choices} and the hook are never the caller. */
    private static final int OWN_FRAMES = 6;

    private Jdk8Callers() {}

    public static void boot() {
        install(new Jdk8Callers());
    }

    @Override
    protected void prepare() {
        // The JDK has used Reflection already.
    }

    @Override
    protected String firstOutsideJdk() {
        Class<?> type = Reflection.getCallerClass(OWN_FRAMES);
        for (int depth = OWN_FRAMES + 1; type != null && isPassedOver(type); depth++) {
            type = Reflection.getCallerClass(depth);
        }
        return nameOf(type);
    }
}
