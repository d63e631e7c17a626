package dev.jriffle.runtime;

/** The stack of a thread at a delay point, and on whose behalf it got there. */
final class DelaySite {
    private static final String[] FRAMEWORKS = {
        "org.junit.", "junit.", "org.testng.", "org.spockframework.", "io.cucumber.", "org.gradle.", "worker.org.gradle.",
        "org.apache.maven.surefire.", "com.intellij.rt.", "org.jacoco.", "dev.jriffle.conductor.",
    };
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
        return new DelaySite(new Throwable().getStackTrace());
    }

    /** Loads what a stack trace needs, which a hook inside a lock of the JDK could not do safely. */
    static void prepare() {
        here().frames();
    }

    boolean isInFramework() {
        return outside < stack.length && isIn(outside, FRAMEWORKS);
    }

    boolean isProgramsOwn() {
        for (int at = caller; at < outside; at++) {
            if (!isIn(at, CONDUITS)) {
                return false;
            }
        }
        return outside < stack.length && !isInFramework() && !Frames.isJdk(stack[outside]);
    }

    /** Whether a pool is managing its threads. Its tasks have points of their own. */
    boolean isInPool() {
        for (int at = caller; at < outside; at++) {
            if (isIn(at, POOLS) || stack[at].getClassName().equals(STAGE_THREADS)) {
                return true;
            }
        }
        return false;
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

    String frames() {
        return Frames.describe(stack);
    }

    private boolean isIn(int at, String[] prefixes) {
        for (String prefix : prefixes) {
            if (stack[at].getClassName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
