package dev.jriffle.conductor;

import java.time.Duration;
import java.util.Objects;

/**
 * Scripts an interleaving of threads with a clock of beats. The beat starts at 0, and advances only when every
 * thread is blocked and one of them waits for a beat. A conductor runs once.
 *
 * <pre>{@code
 * BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
 * Conductor conductor = new Conductor();
 * conductor.thread("producer", () -> {
 *     queue.put(42);
 *     queue.put(17);
 *     assertEquals(1, conductor.beat());
 * });
 * conductor.thread("consumer", () -> {
 *     conductor.waitForBeat(1);
 *     assertEquals(42, queue.take());
 *     assertEquals(17, queue.take());
 * });
 * conductor.waitTillFinished();
 * }</pre>
 */
public final class Conductor {
    private final RunState state = new RunState();
    private final ThreadFamily family = new ThreadFamily(state);
    final Settings settings = new Settings();
    private volatile Body lastStep;

    public Conductor() {}

    /** How long the whole run may take. The default is 10 seconds. */
    public Conductor timeout(Duration timeout) {
        if (timeout.isZero()) {
            throw new IllegalArgumentException("the timeout must be longer than zero");
        }
        settings.timeout = nanos("timeout", timeout);
        return this;
    }

    /** How long a wait that an outside thread may end must last before it counts. The default is 2 seconds. */
    public Conductor patience(Duration patience) {
        settings.patience = nanos("patience", patience);
        return this;
    }

    /**
     * How long a blocked thread must not have run before the beat advances. The default is zero where the system
     * tells which threads are asleep, as Linux does, and 50 milliseconds elsewhere.
     */
    public Conductor quietPeriod(Duration quietPeriod) {
        settings.quietPeriod = nanos("quietPeriod", quietPeriod);
        return this;
    }

    /** Lets the beat advance during {@code Thread.sleep}, for a subject that waits by polling. */
    public Conductor countSleepAsBlocked() {
        state.requireNotStarted("countSleepAsBlocked");
        settings.sleepIsBlocked = true;
        return this;
    }

    /**
     * Adds a thread, which starts with the others in {@link #waitTillFinished}, or at once if a conducted thread
     * adds it. The result is for interrupting or joining it.
     */
    public Thread thread(String name, Body body) {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(body, "body");
        ConductedThread thread = new ConductedThread(this, state, family, name, body);
        state.add(thread);
        return thread;
    }

    /** The current beat. Any thread may ask. */
    public int beat() {
        return state.beat();
    }

    /** Blocks this conducted thread until the clock reaches the beat. An interrupt is kept for later. */
    public void waitForBeat(int beat) {
        if (beat < 0) {
            throw new IllegalArgumentException("cannot wait for beat " + beat + ": beats start at 0");
        }
        state.await(beat);
    }

    /** Runs the body with the clock stopped. What it throws is thrown on as it is, even if checked. */
    public void withClockFrozen(Body body) {
        Objects.requireNonNull(body, "body");
        state.freeze();
        try {
            run(body);
        } finally {
            state.thaw();
        }
    }

    /** Sets a step that {@link #waitTillFinished} runs once every thread has finished without a failure. */
    public void whenFinished(Body step) {
        Objects.requireNonNull(step, "step");
        state.requireNotStarted("whenFinished");
        if (lastStep != null) {
            throw new IllegalStateException("whenFinished was called twice: a conductor has one last step");
        }
        lastStep = step;
    }

    /**
     * Starts all threads together and conducts them to their end.
     *
     * @throws ConductorFailure if a thread fails, the threads deadlock or time runs out
     */
    public void waitTillFinished() {
        new Clock(state, family, settings).conduct();
        if (lastStep != null) {
            Beats.runAfter(this, lastStep);
        }
    }

    private long nanos(String setting, Duration duration) {
        state.requireNotStarted(setting);
        if (duration.isNegative()) {
            throw new IllegalArgumentException(setting + " cannot be negative: " + duration);
        }
        return duration.compareTo(Duration.ofNanos(Long.MAX_VALUE)) < 0 ? duration.toNanos() : Long.MAX_VALUE;
    }

    @SuppressWarnings("unchecked")
    static <T extends Throwable> void run(Body body) throws T {
        try {
            body.run();
        } catch (Throwable thrown) {
            throw (T) thrown;
        }
    }
}
