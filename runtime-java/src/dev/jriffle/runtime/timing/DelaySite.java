package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Frames;

/** The stack of a thread at a delay point, and on whose behalf it got there. */
final class DelaySite {
    /** Any other class of the JDK between the program and the point is doing work of its own, such as waiting for a process. */
    private static final String[] CONDUITS = {
        "java.util.concurrent.", "java.util.stream.", "java.util.Timer", "java.util.Array", "java.util.Spliterator", "java.util.Iterator",
        "java.util.LinkedList", "java.util.HashMap", "java.util.ImmutableCollections", "java.lang.Iterable", "java.lang.Thread",
        "java.lang.Object", "java.lang.System$", "java.lang.Jriffle", "java.lang.invoke.", "java.lang.reflect.", "sun.reflect.",
        "jdk.internal.reflect.", "jdk.internal.vm.", "jdk.internal.misc.ThreadFlock",
    };
    private static final String[] POOLS = {
        "java.util.concurrent.ThreadPoolExecutor", "java.util.concurrent.ForkJoinPool", "java.util.Timer",
    };
    private static final String STAGE_THREADS = "java.util.concurrent.CompletableFuture$ThreadPerTaskExecutor";

    private final StackTraceElement[] stack;
    /** The hooked method, the first frame past its class, and the first frame outside the JDK. */
    private final int hooked;
    private final int caller;
    private final int outside;

    private DelaySite(StackTraceElement[] stack) {
        this.stack = stack;
        int at = 0;
        while (at < stack.length - 1 && stack[at].getClassName().startsWith("dev.jriffle.runtime.")) {
            at++;
        }
        hooked = at;
        while (at < stack.length && stack[at].getClassName().equals(stack[hooked].getClassName())) {
            at++;
        }
        caller = at;
        while (at < stack.length && Frames.isJdk(stack[at]) && !stack[at].getClassName().startsWith("dev.jriffle.agent.")) {
            at++;
        }
        outside = at;
    }

    static DelaySite here() {
        return new DelaySite(Frames.here());
    }

    boolean isInFramework() {
        return outside < stack.length && Frames.isFramework(stack[outside]);
    }

    boolean isProgramsOwn() {
        for (int at = caller; at < outside; at++) {
            if (!Frames.isIn(CONDUITS, stack[at])) {
                return false;
            }
        }
        return outside < stack.length && !isInFramework() && !Frames.isJdk(stack[outside]);
    }

    /** Whether a pool is managing its threads. Its tasks have points of their own. */
    boolean isInPool() {
        for (int at = caller; at < outside; at++) {
            if (Frames.isIn(POOLS, stack[at]) || stack[at].getClassName().equals(STAGE_THREADS)) {
                return true;
            }
        }
        return false;
    }

    boolean isForProject() {
        return OwnClasses.appearIn(stack);
    }

    boolean isInInitializer() {
        return Frames.isInInitializer(stack);
    }

    boolean isDirect() {
        return caller == outside;
    }

    /** It has no line, so that an edit elsewhere in the file keeps a replay working. */
    String method() {
        String frame = frame();
        return frame.substring(0, frame.lastIndexOf('(')).replace('=', '_');
    }

    String frame() {
        return Frames.print(stack[outside]);
    }

    String[] frames() {
        return Frames.describe(stack);
    }
}
