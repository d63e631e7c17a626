package dev.jriffle.runtime;

/** For the kinds other than {@code collections}: whether the call that a thread is making is one to vary. It has no static initializer. */
public final class Varied {
    private static Settings settings;
    private static Recorder recorder;

    private static final class Value implements Orderings.Subject {
        private final String stock;

        Value(String stock) {
            this.stock = stock;
        }

        @Override
        public Object[] inOrder(long order) {
            return new Object[] {stock};
        }
    }

    private Varied() {}

    static void start(Settings given) {
        recorder = given.recorder;
        settings = given;
    }

    static boolean isOn() {
        return settings != null;
    }

    /** Null for {@code collections}. */
    static Settings settings() {
        return settings;
    }

    /** Whether {@code jriffle debug} is deciding call by call. */
    public static boolean isTraced() {
        return recorder != null;
    }

    /** Only while calls are traced. The value that the call would get unvaried is for the record. */
    public static boolean chooses(String api, String stock) {
        ThreadState thread = ThreadState.current();
        return thread.pauses == 0 && recorder.chooses(api, new Value(stock), Order.REVERSE, thread);
    }
}
