package dev.jriffle.agent.warm;

import dev.jriffle.agent.jvm.Reflect;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What tests may leave in a JVM, and that would disturb later ones. */
public final class Remains {
    /** For a thread that has been told to end, and has not got there yet. */
    private static final long GRACE_MILLIS = 50;

    private Remains() {}

    /** @param reader the thread that waits for the next plan */
    public static boolean exist(Thread reader, FreshLoader project) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(GRACE_MILLIS);
        while (hasBusyThread(reader, project)) {
            if (System.nanoTime() > deadline) {
                return true;
            }
            Thread.sleep(2);
        }
        return Reflect.callStatic(System.class, "getSecurityManager") != null || ExitWork.hasHookOf(project) || isHeapFilling();
    }

    private static boolean hasBusyThread(Thread reader, FreshLoader project) {
        for (Map.Entry<Thread, StackTraceElement[]> entry : Thread.getAllStackTraces().entrySet()) {
            Thread thread = entry.getKey();
            boolean isOurs = thread == reader || thread == Thread.currentThread();
            // Libraries and the JDK keep daemons of their own.
            boolean mayWork = !thread.isDaemon() || runsClassOf(project, entry.getValue());
            if (!isOurs && mayWork && !isIdleWorker(thread, entry.getValue())) {
                return true;
            }
        }
        return false;
    }

    private static boolean runsClassOf(FreshLoader project, StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (project.holds(frame.getClassName())) {
                return true;
            }
        }
        return false;
    }

    /** A worker of a scheduled pool that waits with a limit has a task ahead of it. */
    private static boolean isIdleWorker(Thread thread, StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (frame.getClassName().endsWith("$DelayedWorkQueue") && thread.getState() != Thread.State.WAITING) {
                return false;
            }
            if (frame.getClassName().equals("java.util.concurrent.ThreadPoolExecutor") && frame.getMethodName().equals("getTask")) {
                return true;
            }
        }
        return false;
    }

    private static boolean isHeapFilling() {
        if (isHalfFull()) {
            System.gc();
        }
        return isHalfFull();
    }

    private static boolean isHalfFull() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 2;
    }
}
