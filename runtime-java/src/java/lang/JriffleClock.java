package java.lang;

import dev.jriffle.runtime.Clocks;

/** What the program's calls of System's two clocks are turned to. It is here so that every module can reach it. */
public final class JriffleClock {
    private JriffleClock() {}

    public static long nanoTime() {
        return Clocks.read("System.nanoTime", System.nanoTime());
    }

    public static long currentTimeMillis() {
        return Clocks.read("System.currentTimeMillis", System.currentTimeMillis());
    }
}
