package dev.jriffle.conductor;

/** The current thread's conductor as static methods, for {@link Threaded} methods and the test body after them. */
public final class Beats {
    private static final ThreadLocal<Conductor> FINISHED = new ThreadLocal<>();

    private Beats() {}

    /** See {@link Conductor#beat}. */
    public static int beat() {
        return current("beat").beat();
    }

    /** See {@link Conductor#waitForBeat}. */
    public static void waitForBeat(int beat) {
        current("waitForBeat").waitForBeat(beat);
    }

    /** See {@link Conductor#withClockFrozen}. */
    public static void withClockFrozen(Body body) {
        current("withClockFrozen").withClockFrozen(body);
    }

    static void runAfter(Conductor conductor, Body step) {
        Conductor outer = FINISHED.get();
        FINISHED.set(conductor);
        try {
            Conductor.run(step);
        } finally {
            FINISHED.set(outer);
        }
    }

    private static Conductor current(String method) {
        Thread thread = Thread.currentThread();
        Conductor conductor = thread instanceof ConductedThread ? ((ConductedThread) thread).conductor : FINISHED.get();
        if (conductor == null) {
            throw new IllegalStateException(method + " was called from \"" + thread.getName()
                    + "\", which is not a conducted thread");
        }
        return conductor;
    }
}
