package java.lang;

import dev.jriffle.runtime.timing.Accesses;
import dev.jriffle.runtime.timing.Delays;

/** What the program's own classes call under {@code timing}. It is here so that every module can reach it. */
public final class JriffleThreads {
    private JriffleThreads() {}

    public static void sleep(long millis) throws InterruptedException {
        Delays.sleep(millis, 0);
    }

    public static void reaching(Object target, int index, int site) {
        Accesses.reaching(target, index, site);
    }

    public static void running() {
        Delays.threadRuns();
    }
}
