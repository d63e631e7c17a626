package dev.jriffle.conductor;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;

/** What the JVM says of one thread at one moment. */
final class ThreadSample {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final long NO_OWNER = -1;

    final Thread thread;
    final ThreadInfo info;
    final long processorTime;
    final Frames frames;

    private ThreadSample(Thread thread, ThreadInfo info, long processorTime) {
        this.thread = thread;
        this.info = info;
        this.processorTime = processorTime;
        this.frames = new Frames(info.getStackTrace());
    }

    /** Threads that have ended are left out. Taking stacks stops the whole JVM for a moment. */
    static List<ThreadSample> of(List<Thread> threads, boolean withStacks) {
        long[] ids = new long[threads.size()];
        long[] times = new long[ids.length];
        for (int i = 0; i < ids.length; i++) {
            ids[i] = idOf(threads.get(i));
            times[i] = THREADS.isThreadCpuTimeSupported() ? THREADS.getThreadCpuTime(ids[i]) : -1;
        }
        List<ThreadSample> samples = new ArrayList<>();
        ThreadInfo[] infos = ids.length == 0 ? null : THREADS.getThreadInfo(ids, withStacks ? Integer.MAX_VALUE : 0);
        for (int i = 0; i < ids.length; i++) {
            if (infos[i] != null) {
                samples.add(new ThreadSample(threads.get(i), infos[i], times[i]));
            }
        }
        return samples;
    }

    @SuppressWarnings("deprecation") // Its replacement needs JDK 19.
    static long idOf(Thread thread) {
        return thread.getId();
    }

    static boolean isWaiting(Thread.State state) {
        return state == Thread.State.BLOCKED || state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    }

    Thread.State state() {
        return info.getThreadState();
    }

    boolean hasNotRunSince(ThreadSample earlier) {
        return processorTime == earlier.processorTime
                && state() == earlier.state()
                && info.getWaitedCount() == earlier.info.getWaitedCount()
                && info.getBlockedCount() == earlier.info.getBlockedCount();
    }

    /** Whether it waits on the object's monitor, or is parked on the object. */
    boolean waitsOn(Object lock) {
        return waitsOnInstanceOf(lock.getClass().getName())
                && info.getLockInfo().getIdentityHashCode() == System.identityHashCode(lock);
    }

    boolean waitsOnInstanceOf(String classPrefix) {
        return info.getLockInfo() != null && info.getLockInfo().getClassName().startsWith(classPrefix);
    }

    /** In `Object.wait`, the owner that the JVM reports is not what the thread waits for. */
    boolean wantsLock() {
        return info.getLockOwnerId() != NO_OWNER && (state() == Thread.State.BLOCKED || !frames.isInObjectWait());
    }

    String activity() {
        String verb = !isWaiting(state()) ? "runs" : frames.isSleeping() ? "sleeps" : "blocked";
        return verb + frames.place();
    }
}
