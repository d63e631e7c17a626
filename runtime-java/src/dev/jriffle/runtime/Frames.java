package dev.jriffle.runtime;

/** Tells the JDK's stack frames from the program's. */
final class Frames {
    private static final boolean HAS_MODULES = !System.getProperty("java.specification.version").startsWith("1.");

    private Frames() {}

    /** Returns null when the JDK acts on its own. */
    static StackTraceElement firstOutsideJdk(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (!isJdk(frame)) {
                return frame;
            }
        }
        return null;
    }

    static boolean isJdk(StackTraceElement frame) {
        String name = frame.getClassName();
        if (name.startsWith("java.") || name.startsWith("jdk.") || name.startsWith("sun.")
                || name.startsWith("com.sun.proxy.") || name.startsWith("dev.jriffle.runtime.")) {
            return true;
        }
        if (!name.startsWith("javax.") && !name.startsWith("com.sun.")) {
            return false;
        }
        // Libraries use these two prefixes as well. A frame of the JDK's prints its module first.
        String printed = frame.toString();
        return !HAS_MODULES || printed.startsWith("java.") || printed.startsWith("jdk.");
    }
}
