package dev.jriffle.runtime.clock;

import static dev.jriffle.runtime.WallClock.NANOS_PER_MILLI;

/** What the clock shows. It runs, stands for a tick, or lingers just before a boundary. All times are in nanoseconds. */
final class Hand {
    private static final long TICK = 16 * NANOS_PER_MILLI;
    /** Work that nothing times may take this long, since a machine four times as fast does it within one tick. */
    private static final long UNTIMED_TICK = 4 * TICK;
    /** What the clock may lose in that way during one test. */
    private static final long MOST_LAG = 250 * NANOS_PER_MILLI;
    /** A read of nanoTime this shortly before a tick may be there to time it. */
    private static final long TIMING_LEAD = 5 * NANOS_PER_MILLI;
    /** So many reads of nanoTime are a busy wait. */
    private static final int TIMINGS_OF_A_WAIT = 100;
    private static final long MOST_LINGERING = 3000 * NANOS_PER_MILLI;
    private static final int MOST_READS_WHILE_LINGERING = 20_000;
    private static final long CREEP = 1000;

    private enum State { RUNS, STANDS, LINGERS }

    /** A control only has to let a test pass, so its ticks may be longer than a real clock's. */
    private final boolean isControl;
    private State state = State.RUNS;
    /** Whole milliseconds, so that a read in milliseconds and a finer one agree. */
    private long offset;
    private long lag;
    private long last;
    /** The nanoTime at which it has stopped running, and the reads of both clocks since. */
    private long since;
    private int reads;
    private int timings;
    private long lastTiming;
    private long boundary;

    Hand(long offset, boolean isControl) {
        this.offset = offset;
        this.isControl = isControl;
    }

    static long wholeMillis(long nanos) {
        return -Math.floorDiv(-nanos, NANOS_PER_MILLI) * NANOS_PER_MILLI;
    }

    /**
     * @param now the nanoTime of this read
     * @param hasWaited whether this thread has, since its last read
     */
    synchronized long show(long real, long now, boolean hasWaited) {
        boolean isOver = state == State.STANDS
                ? hasWaited || timings > TIMINGS_OF_A_WAIT || now - since > longestTick()
                : now - since > MOST_LINGERING || ++reads > MOST_READS_WHILE_LINGERING;
        state = isOver ? State.RUNS : state;
        if (state == State.RUNS) {
            last = Math.max(last, real + offset - lag);
        } else if (state == State.STANDS) {
            // The step at the end of a tick is never more than a tick.
            lag = Math.max(lag, wholeMillis(real + offset - last - TICK));
        } else {
            last = Math.min(last + CREEP, boundary - CREEP);
            offset = wholeMillis(last - real);
        }
        return last;
    }

    private long longestTick() {
        boolean isTimed = lastTiming != 0 && since - lastTiming < TIMING_LEAD;
        return isTimed ? TICK : isControl ? MOST_LINGERING : UNTIMED_TICK;
    }

    /** The program has read nanoTime. This has no lock, since a lost count costs nothing. */
    void timed(long now) {
        lastTiming = now;
        timings++;
    }

    /** A tick that has begun is not made longer. */
    synchronized void stand(long now) {
        if (state == State.RUNS && (isControl || lag + UNTIMED_TICK <= MOST_LAG)) {
            state = State.STANDS;
            since = now;
            timings = 0;
        }
    }

    synchronized void endTick() {
        state = state == State.STANDS ? State.RUNS : state;
    }

    synchronized void run() {
        state = State.RUNS;
    }

    synchronized void catchUp() {
        run();
        lag = 0;
    }

    synchronized void set(long shown, long real) {
        catchUp();
        last = shown;
        offset = wholeMillis(shown - real);
    }

    /** In the last millisecond before {@code end}. */
    synchronized void linger(long end, long real, long now) {
        set(end - NANOS_PER_MILLI, real);
        state = State.LINGERS;
        boundary = end;
        since = now;
        reads = 0;
    }

    synchronized boolean lingers() {
        return state == State.LINGERS;
    }

    /** It goes a little further, since a time that is round to the nanosecond is rare, and prints in another way. */
    synchronized void pass(long real) {
        if (lingers()) {
            set(boundary + NANOS_PER_MILLI + CREEP, real);
        }
    }
}
