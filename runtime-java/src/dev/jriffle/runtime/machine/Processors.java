package dev.jriffle.runtime.machine;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Settings;
import java.util.TreeSet;

/** The answer of {@code availableProcessors}. The JDK asks before the VM is up, so this class has no static initializer. */
public final class Processors {
    private static final int MOST = 1024;
    /** Each costs a stack trace. Later calls get the same answer without one. */
    private static final int MOST_LOOKS = 10_000;

    /** Null while they are not varied. */
    static Processors current;

    private final Settings settings;
    private final int byId;
    private final TreeSet<String> logged = new TreeSet<>();
    private int looks;

    Processors(Settings settings, int byId) {
        this.settings = settings;
        this.byId = byId;
        for (Atom atom : settings.calls()) {
            if (atom.name.startsWith("processors@")) {
                atom.number(1, MOST);
            }
        }
    }

    public static boolean areVaried() {
        return current != null;
    }

    public static int count(int real) {
        Processors varied = current;
        return varied == null || ThreadState.current().isInside() ? real : varied.answer(real);
    }

    private int answer(int real) {
        ThreadState thread = ThreadState.current();
        if (looks++ >= MOST_LOOKS && !settings.isOnlyChosen()) {
            return !settings.isControl() && Harness.admitsChoice(thread) ? byId : real;
        }
        StackTraceElement[] stack = Frames.here();
        String[] frames = Frames.describe(stack);
        StackTraceElement caller = Frames.chooser(stack);
        // The JDK would keep the number for all later plans of a warm JVM.
        if (Frames.isFramework(caller) || settings.isWarm() && Frames.isJdk(caller) && Frames.isInInitializer(stack)) {
            return real;
        }
        String key = "processors@" + frames[0];
        String answer = settings.answer(key, 1, Harness.during(thread), Integer.toString(byId));
        if (answer == null || settings.isControl() || !Harness.admitsChoice(thread)) {
            return real;
        }
        synchronized (logged) {
            if (logged.add(key)) {
                // The number is mostly kept, so it counts for every test.
                settings.line("", key + "#1=" + answer).stack(frames).stock(Integer.toString(real)).write();
            }
        }
        return Integer.parseInt(answer);
    }
}
