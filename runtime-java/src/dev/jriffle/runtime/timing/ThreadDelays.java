package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.Slot;
import dev.jriffle.runtime.ThreadState;
import java.util.concurrent.TimeUnit;

/** What this kind keeps for one thread. */
final class ThreadDelays {
    private static final Slot<ThreadDelays> SLOT = new Slot<ThreadDelays>() {
        @Override
        protected ThreadDelays create() {
            return new ThreadDelays();
        }
    };

    private static int count;

    final Visitor visitor = new Visitor();
    private final int number = nextNumber();
    /** A test framework started this thread, so what runs on it is the test itself. */
    boolean runsTests;
    /** The program or the JDK started it while delays were on. */
    boolean worksForProgram;
    /** For a pool's thread, the scope in which it has last begun a task. */
    volatile Scope lastWorkedFor;
    /** In how many looks in a row the warden has found it at work. */
    int busyLooks;
    /** The one that this thread is in, or null. */
    volatile Hold hold;
    /** When another thread has unparked it. 0 once it has run since. */
    volatile long wokenAt;
    /** The time limit of the wait that this thread is in, or 0, and when that began. */
    volatile long waitLimit;
    long waitBegan;
    boolean sleeps;
    /** For the thread of a Timer, the shortest time that one of its tasks has had to wait. Otherwise 0. */
    private volatile long timerMillis;

    private static synchronized int nextNumber() {
        return ++count;
    }

    boolean isTestOf(Scope scope) {
        return runsTests || of(scope.owner) == this;
    }

    /** How the log tells it from other threads. The test's own has a star. */
    String label(Scope scope) {
        return (isTestOf(scope) ? "*" : "") + number;
    }

    static String label(Thread thread, Scope scope) {
        ThreadState state = ThreadState.of(thread);
        return state == null ? thread.getName() : of(state).label(scope);
    }

    boolean wasWokenWithin(long nanos) {
        long woken = wokenAt;
        return woken != 0 && System.nanoTime() - woken < nanos;
    }

    void setTimer(long millis) {
        timerMillis = Math.max(1, timerMillis == 0 ? millis : Math.min(timerMillis, millis));
    }

    /** Whether its time limit is likely to end after {@code moment}. */
    boolean waitsPast(long moment) {
        long limit = waitLimit;
        return limit > 0 ? limit > moment - waitBegan : TimeUnit.MILLISECONDS.toNanos(timerMillis) > moment - System.nanoTime() && timerMillis > 0;
    }

    static ThreadDelays of(ThreadState thread) {
        return SLOT.of(thread);
    }

    static ThreadDelays current() {
        return of(ThreadState.current());
    }
}
