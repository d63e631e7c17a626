package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Scope;
import java.util.concurrent.TimeUnit;

/**
 * One thread that is kept back. It spins, so that it looks runnable, as one does that waits for a processor: a sleep would
 * pass for the program's own wait, and a park would use up the permit. Only in a crowd, which would starve the threads that may run, does it rest.
 */
final class Hold {
    final Scope scope;
    final HoldRule rule;
    /** When it ends at the latest. */
    final long end;
    /** It also ends once nothing more can overtake it. */
    final boolean endsInStandstill;
    /** Its place in the queue of its turn. */
    private final long came;
    volatile boolean spins;
    private volatile boolean isReleased;

    private Hold(Scope scope, HoldRule rule, long came, long end, boolean endsInStandstill) {
        this.came = came;
        this.scope = scope;
        this.rule = rule;
        this.end = end;
        this.endsInStandstill = endsInStandstill;
    }

    /** Holds this thread. */
    static void make(DelayPlan plan, Scope scope, HoldRule rule) {
        make(plan, scope, rule, System.nanoTime());
    }

    /** @param came when it joined the queue. Threads that have just been started get here in any order. */
    static void make(DelayPlan plan, Scope scope, HoldRule rule, long came) {
        DelayAccount account = ScopeDelays.of(scope).account;
        long wanted = TimeUnit.MILLISECONDS.toNanos(rule.millis);
        long now = System.nanoTime();
        if (rule.turn > 0) {
            new Hold(scope, rule, came, account.beginTurn(now, wanted), true).last();
            account.endTurn(System.nanoTime());
        } else if (rule.atom != null) {
            new Hold(scope, rule, came, now + wanted, false).last();
        } else {
            // Code that compares clocks notices a delay even in a standstill, so the test's thread gets one in full.
            boolean isInFull = ThreadDelays.current().isTestOf(scope) && account.takeFullDelay();
            long end = now + account.spend(now, wanted, TimeUnit.MILLISECONDS.toNanos(plan.sum));
            new Hold(scope, rule, came, end, !isInFull).last();
            account.refund(System.nanoTime(), end);
        }
    }

    private void last() {
        ThreadDelays own = ThreadDelays.current();
        Thread thread = Thread.currentThread();
        Harness.enter();
        own.hold = this;
        Warden.admit(this);
        while (!isOver()) {
            if (spins || Crowd.isVirtual(thread) || thread.isInterrupted()) {
                Thread.yield();
            } else {
                rest();
            }
        }
        Warden.dismiss(this);
        own.hold = null;
        Harness.leave();
    }

    private synchronized void rest() {
        try {
            if (!spins && !isOver()) {
                wait(TimeUnit.NANOSECONDS.toMillis(Math.max(0, end - System.nanoTime())) + 1);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    boolean isOver() {
        return isReleased || System.nanoTime() - end >= 0 || scope.hasEnded();
    }

    boolean goesBefore(Hold other) {
        if (rule.turn != other.rule.turn) {
            return rule.turn < other.rule.turn;
        }
        return rule.turn == 0 ? end - other.end < 0 : rule.isLastFirst == came - other.came > 0;
    }

    synchronized void release() {
        isReleased = true;
        notifyAll();
    }

    synchronized void spin() {
        spins = true;
        notifyAll();
    }
}
