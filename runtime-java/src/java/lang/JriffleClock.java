package java.lang;

import dev.jriffle.runtime.Clocks;
import dev.jriffle.runtime.clock.Waits;

/** What the program's calls of System's two clocks are turned to, and what it calls before it waits. It is here so that every module can reach it. */
public final class JriffleClock {
    private JriffleClock() {}

    public static long nanoTime() {
        return Clocks.read("System.nanoTime", System.nanoTime());
    }

    public static void sleeping() {
        Waits.sleeping();
    }

    public static void waiting() {
        Waits.waiting();
    }

    public static long currentTimeMillis() {
        return Clocks.read("System.currentTimeMillis", System.currentTimeMillis());
    }
}
