package dev.jriffle.conductor;

/** What a stack tells of a wait. */
final class Frames {
    private static final String[] JDK = {"java.", "jdk.", "sun."};

    final StackTraceElement[] stack;

    Frames(StackTraceElement[] stack) {
        this.stack = stack;
    }

    boolean isSleeping() {
        return stack.length > 0 && matches(stack[0], "java.lang.Thread.sleep");
    }

    boolean isInObjectWait() {
        return stack.length > 0 && matches(stack[0], "java.lang.Object.wait");
    }

    boolean isJoining() {
        return isInObjectWait() && has("java.lang.Thread.join");
    }

    /** A pool's worker with no task. Its time limit only ends the thread, unless the pool schedules tasks. */
    boolean isIdleWorker() {
        return has("java.util.concurrent.ForkJoinPool.awaitWork")
                // JDK 11 parks in the worker's loop itself.
                || stack.length > 2 && matches(stack[2], "java.util.concurrent.ForkJoinPool.runWorker")
                || has("java.util.concurrent.ThreadPoolExecutor.getTask")
                        && !has("java.util.concurrent.ScheduledThreadPoolExecutor$");
    }

    /** Whether `class.method` of any frame starts with one of the prefixes. */
    boolean has(String... prefixes) {
        for (StackTraceElement frame : stack) {
            if (matches(frame, prefixes)) {
                return true;
            }
        }
        return false;
    }

    /** The call into the JDK, and the line that made it. */
    String place() {
        int own = 0;
        while (own < stack.length && matches(stack[own], JDK)) {
            own++;
        }
        if (own == stack.length) {
            return isIdleWorker() ? " with no task" : "";
        }
        StackTraceElement caller = stack[own];
        // A body such as `latch::await` has no line of its own.
        boolean hasLine = caller.getLineNumber() > 0 && !matches(caller, ConductedThread.class.getName());
        return (own == 0 ? "" : " in " + shortName(stack[own - 1]))
                + (hasLine ? " at " + caller.getFileName() + ":" + caller.getLineNumber() : "");
    }

    private static String shortName(StackTraceElement frame) {
        return frame.getClassName().substring(frame.getClassName().lastIndexOf('.') + 1) + "." + frame.getMethodName();
    }

    private static boolean matches(StackTraceElement frame, String... prefixes) {
        String name = frame.getClassName() + "." + frame.getMethodName();
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
