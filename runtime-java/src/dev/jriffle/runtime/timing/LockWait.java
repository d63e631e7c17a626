package dev.jriffle.runtime.timing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.JriffleLocks;
import java.util.concurrent.locks.LockSupport;

/** A thread that waits with no time limit for a lock which another one has. */
final class LockWait {
    private static final String MANAGEMENT = "java.lang.management.";

    final Thread waiter;
    final Thread owner;
    /** The class of the lock. */
    final String lock;

    private LockWait(Thread waiter, Thread owner, String lock) {
        this.waiter = waiter;
        this.owner = owner;
        this.lock = lock;
    }

    /** Waits of which each is for the thread of the next, and the last for that of the first. Empty if there are none. */
    static List<LockWait> cycleAmong(List<Thread> threads) {
        List<Thread> waiters = new ArrayList<>();
        for (Thread thread : threads) {
            if (thread.getState() == Thread.State.BLOCKED || ofParked(thread) != null) {
                waiters.add(thread);
            }
        }
        LockWait[] waits = new LockWait[waiters.size() < 2 ? 0 : waiters.size()];
        for (int at = 0; at < waits.length; at++) {
            Thread waiter = waiters.get(at);
            waits[at] = waiter.getState() == Thread.State.BLOCKED ? ofBlocked(waiter, waiters) : ofParked(waiter);
        }
        for (LockWait first : waits) {
            List<LockWait> chain = new ArrayList<>();
            for (LockWait wait = first; wait != null && chain.size() < waits.length; ) {
                chain.add(wait);
                if (wait.owner == first.waiter && chain.size() > 1) {
                    return chain;
                }
                int next = waiters.indexOf(wait.owner);
                wait = next < 0 || wait.owner == wait.waiter ? null : waits[next];
            }
        }
        return new ArrayList<>();
    }

    private static LockWait ofParked(Thread waiter) {
        Object blocker = LockSupport.getBlocker(waiter);
        Thread owner = waiter.getState() == Thread.State.WAITING ? JriffleLocks.ownerOf(blocker) : null;
        return owner == null || Crowd.isVirtual(waiter) && Crowd.waitsWithLimit(waiter.getStackTrace()) ? null
                : new LockWait(waiter, owner, before('$', blocker.getClass().getName()));
    }

    /** Only the module java.management knows who has a monitor, and only for platform threads. */
    private static LockWait ofBlocked(Thread waiter, List<Thread> others) {
        try {
            Object threads = management("ManagementFactory").getMethod("getThreadMXBean").invoke(null);
            Object info = management("ThreadMXBean").getMethod("getThreadInfo", long.class).invoke(threads, waiter.getId());
            Object owner = info == null ? null : management("ThreadInfo").getMethod("getLockOwnerId").invoke(info);
            for (Thread other : others) {
                if (Long.valueOf(other.getId()).equals(owner) && management("ThreadInfo").getMethod("getThreadState").invoke(info) == Thread.State.BLOCKED) {
                    return new LockWait(waiter, other, before('@', (String) management("ThreadInfo").getMethod("getLockName").invoke(info)));
                }
            }
            return null;
        } catch (ReflectiveOperationException | SecurityException e) {
            return null;
        }
    }

    private static Class<?> management(String name) throws ClassNotFoundException {
        return Class.forName(MANAGEMENT + name, true, ClassLoader.getSystemClassLoader());
    }

    private static String before(char mark, String text) {
        return text.indexOf(mark) < 0 ? text : text.substring(0, text.indexOf(mark));
    }

    boolean isInterruptible() {
        for (StackTraceElement frame : waiter.getStackTrace()) {
            if (frame.getMethodName().equals("lockInterruptibly")) {
                return true;
            }
        }
        return false;
    }
}
