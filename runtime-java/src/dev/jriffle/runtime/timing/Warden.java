package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that lets one held thread go at each standstill, and notices a test that can never go on.
 * It starts before the program and lies outside its thread groups, so a test that counts threads sees no change.
 */
final class Warden extends Thread {
    private static final int MOST_SPINNING = 3;
    private static final long QUICK_LOOK_NANOS = 50_000;
    /** Stacks are taken at this pace, and only from a thread that has been runnable for as long. */
    private static final long CLOSE_LOOK_NANOS = 1_000_000;
    private static final long IDLE_LOOK_NANOS = 25_000_000;
    /** For how long all must stand still. A thread that gets a monitor or some input looks asleep until it has a processor. */
    private static final long SURE_NANOS = 200_000;
    private static final long UNSURE_IN_SEARCH_NANOS = 3_000_000;
    private static final long UNSURE_NANOS = 15_000_000;

    /** Guards itself and {@link #changes}. */
    private static final List<Hold> HOLDS = new ArrayList<>();
    private static int changes;
    private static Warden warden;
    /** The running test or class, if it uses threads. */
    private static volatile Scope watched;

    private Warden(ThreadGroup group) {
        super(group, "jriffle warden");
    }

    static void begin() {
        if (warden == null) {
            Harness.enter();
            warden = new Warden(Crowd.root());
            warden.setDaemon(true);
            warden.start();
            Harness.leave();
        }
    }

    static void watch(Scope scope) {
        watched = scope;
        if (scope != null) {
            wake();
        }
    }

    static void admit(Hold hold) {
        synchronized (HOLDS) {
            hold.spins = HOLDS.size() < MOST_SPINNING;
            HOLDS.add(hold);
            changes++;
        }
        wake();
    }

    static void dismiss(Hold hold) {
        synchronized (HOLDS) {
            HOLDS.remove(hold);
            changes++;
            if (hold.spins && HOLDS.size() >= MOST_SPINNING) {
                HOLDS.get(MOST_SPINNING - 1).spin();
            }
        }
    }

    private static void wake() {
        Harness.enter();
        LockSupport.unpark(warden);
        Harness.leave();
    }

    @Override
    public void run() {
        Harness.enter();
        Deadlocks deadlocks = new Deadlocks();
        while (true) {
            // A test may interrupt every thread that it finds.
            Thread.interrupted();
            try {
                lookOnce(deadlocks);
            } catch (SecurityException e) {
                // While a test's security manager forbids looking, each hold lasts in full.
                LockSupport.parkNanos(IDLE_LOOK_NANOS);
            }
        }
    }

    private static void lookOnce(Deadlocks deadlocks) {
        DelayPlan plan = Delays.plan;
        Scope scope = watched;
        if (awaitStandstill(plan)) {
            deadlocks.forget();
        } else if (plan == null || scope == null) {
            LockSupport.park();
        } else {
            deadlocks.lookAt(plan, scope);
            LockSupport.parkNanos(IDLE_LOOK_NANOS);
        }
    }

    /** Lets the next thread go if all stand still before the holds change. False if no thread is held. */
    private static boolean awaitStandstill(DelayPlan plan) {
        Hold next = null;
        int lastTurn = 0;
        int seen;
        synchronized (HOLDS) {
            if (HOLDS.isEmpty()) {
                return false;
            }
            seen = changes;
            for (Hold hold : HOLDS) {
                if (hold.isOver()) {
                    hold.release();
                } else if (hold.endsInStandstill) {
                    lastTurn = Math.max(lastTurn, hold.rule.turn);
                    next = next == null || hold.goesBefore(next) ? hold : next;
                }
            }
        }
        if (next == null || plan == null) {
            LockSupport.parkNanos(CLOSE_LOOK_NANOS);
            return true;
        }
        // While a later hold is still to end, a thread that sleeps or polls has its chance then.
        boolean awaitsSleepers = next.rule.turn == lastTurn && lastTurn != HoldRule.BRIEF;
        long unsure = plan.isWarm && next.rule.turn > 0 ? UNSURE_IN_SEARCH_NANOS : UNSURE_NANOS;
        long began = System.nanoTime();
        for (long now = began, moved = began; !next.isOver() && isUnchanged(seen); now = System.nanoTime()) {
            boolean isClose = now - began >= CLOSE_LOOK_NANOS;
            int motion = Crowd.motion(next.scope, next.end, awaitsSleepers, isClose);
            if (motion == Crowd.MOVES) {
                moved = System.nanoTime();
            } else if (now - moved >= (motion == Crowd.STILL && next.rule.turn > 0 ? SURE_NANOS : unsure) && isUnchanged(seen)) {
                next.release();
            }
            LockSupport.parkNanos(isClose && motion != Crowd.STILL ? CLOSE_LOOK_NANOS : QUICK_LOOK_NANOS);
        }
        return true;
    }

    private static boolean isUnchanged(int seen) {
        synchronized (HOLDS) {
            return changes == seen;
        }
    }
}
