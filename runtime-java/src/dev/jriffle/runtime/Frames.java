package dev.jriffle.runtime;

/** Tells the JDK's stack frames from the program's. */
public final class Frames {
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

    /** The JDK's method that is making a choice. */
    static StackTraceElement chooser(StackTraceElement[] stack) {
        int depth = 0;
        while (depth < stack.length - 1 && isRuntime(stack[depth])) {
            depth++;
        }
        return stack[depth];
    }

    private static boolean isRuntime(StackTraceElement frame) {
        String name = frame.getClassName();
        return name.startsWith("dev.jriffle.runtime.")
                || name.contains(".Shuffled") && (name.startsWith("java.") || name.startsWith("com.sun.org.apache."));
    }

    static String siteOf(StackTraceElement[] stack) {
        StackTraceElement site = firstOutsideJdk(stack);
        return site == null ? "JDK" : print(site);
    }

    /** The stack without the runtime's own frames. */
    static String describe(StackTraceElement[] stack) {
        StringBuilder frames = new StringBuilder();
        for (StackTraceElement frame : stack) {
            if (!isRuntime(frame)) {
                frames.append(print(frame)).append(Recorder.ITEM_SEPARATOR);
            }
        }
        return frames.toString();
    }

    /** The same on every JDK, and free of what separates the entries of {@code jriffle.only}. */
    static String print(StackTraceElement frame) {
        String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
        String line = frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber();
        String printed = frame.getClassName() + "." + frame.getMethodName() + "(" + file + line + ")";
        return Orderings.plain(printed).replace('#', '_').replace(';', '_');
    }

    static boolean isSurelyJdk(String name) {
        return name.startsWith("java.") || name.startsWith("dev.jriffle.runtime.") || name.startsWith("jdk.") || name.startsWith("sun.")
                || name.startsWith("com.sun.proxy.") || name.startsWith("dev.jriffle.agent.") || !HAS_MODULES && hasSharedPrefix(name);
    }

    /** Libraries use these prefixes as well as the JDK. */
    static boolean hasSharedPrefix(String name) {
        return name.startsWith("javax.") || name.startsWith("com.sun.") || name.startsWith("com.azul.");
    }

    public static boolean isJdk(StackTraceElement frame) {
        String name = frame.getClassName();
        if (isSurelyJdk(name)) {
            return true;
        }
        if (!hasSharedPrefix(name)) {
            return false;
        }
        // A frame of the JDK's prints its module first.
        String printed = frame.toString();
        return printed.startsWith("java.") || printed.startsWith("jdk.");
    }
}
