package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Slot;
import dev.jriffle.runtime.ThreadState;

/** What this kind keeps for one thread. */
final class ThreadDelays {
    static final long NOT_HELD = Long.MIN_VALUE;

    private static final Slot<ThreadDelays> SLOT = new Slot<ThreadDelays>() {
        @Override
        protected ThreadDelays create() {
            return new ThreadDelays();
        }
    };

    /** A test framework started this thread, so what runs on it is the test itself. */
    boolean runsTests;
    /** The program or the JDK started it while delays were on. */
    boolean worksForProgram;
    /** When the delay ends that this thread is in. */
    volatile long heldUntil = NOT_HELD;
    /** The time limit of the wait that this thread is in, or 0, and when that began. */
    volatile long waitLimit;
    long waitBegan;
    boolean sleeps;

    static ThreadDelays of(ThreadState thread) {
        return SLOT.of(thread);
    }

    static ThreadDelays current() {
        return of(ThreadState.current());
    }
}
