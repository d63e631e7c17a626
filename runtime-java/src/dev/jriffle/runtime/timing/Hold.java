package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a thread back. It spins, so that the thread looks runnable, as one does that waits for a processor. A sleep would
 * pass for the program's own wait and would answer an interrupt, and a park would use up the permit.
 */
final class Hold {
    /** A thread that has been woken looks asleep until it gets a processor. */
    private static final long STANDSTILL_NANOS = 15_000_000;
    private static final long LOOK_EVERY_NANOS = 2_000_000;
    private static final int MOST_THREADS = 512;

    /** They cannot be listed, so no standstill can be told any more. */
    static volatile boolean hasVirtualThreads;

    private Hold() {}

    /** With {@code endsInStandstill} it ends once all other threads only wait, since nothing more can overtake this one. */
    static void until(long end, Scope scope, boolean endsInStandstill) {
        ThreadDelays own = ThreadDelays.current();
        Harness.enter();
        own.heldUntil = end;
        long now = System.nanoTime();
        for (long lastMove = now, lastLook = now; now < end && !scope.hasEnded() && lastLook - lastMove < STANDSTILL_NANOS; now = System.nanoTime()) {
            if (endsInStandstill && now - lastLook >= LOOK_EVERY_NANOS) {
                lastLook = now;
                lastMove = mayOthersMove(scope, end) ? now : lastMove;
            }
            Thread.yield();
        }
        own.heldUntil = ThreadDelays.NOT_HELD;
        Harness.leave();
    }

    private static boolean mayOthersMove(Scope scope, long end) {
        Thread[] threads = new Thread[MOST_THREADS];
        int count = hasVirtualThreads ? MOST_THREADS : enumerate(threads);
        for (int at = 0; at < count && count < MOST_THREADS; at++) {
            ThreadState state = ThreadState.of(threads[at]);
            ThreadDelays delays = state == null ? null : ThreadDelays.of(state);
            boolean counts = state != null && (state == scope.owner || delays.runsTests || delays.worksForProgram);
            if (counts && threads[at] != Thread.currentThread() && mayMove(threads[at], delays, end)) {
                return true;
            }
        }
        return count == MOST_THREADS;
    }

    private static int enumerate(Thread[] threads) {
        try {
            ThreadGroup root = Thread.currentThread().getThreadGroup();
            while (root.getParent() != null) {
                root = root.getParent();
            }
            return root.enumerate(threads);
        } catch (SecurityException e) {
            return MOST_THREADS;
        }
    }

    private static boolean mayMove(Thread thread, ThreadDelays state, long end) {
        long heldUntil = state.heldUntil;
        if (heldUntil != ThreadDelays.NOT_HELD) {
            return heldUntil < end;
        }
        String doing = thread.getState().name();
        boolean waitsLong = !state.sleeps && state.waitLimit > 0 && state.waitLimit - (end - state.waitBegan) > TimeUnit.SECONDS.toNanos(1);
        return doing.equals("RUNNABLE") || doing.equals("TIMED_WAITING") && !waitsLong;
    }
}
