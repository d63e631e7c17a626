package dev.jriffle.runtime;

import java.util.concurrent.TimeUnit;

/** Tells the engine which tests use threads, which delays were chosen, and which waits of a test ran out. */
final class DelayLog {
    private final LogFile file = new LogFile("jriffle.delays");

    void threaded(Scope scope) {
        write("threaded", scope, "");
    }

    void chosen(Scope scope, String call, int millis, DelaySite site) {
        write("late", scope, call + "=" + millis + "\t" + site.frame() + "\t" + site.frames());
    }

    void ranOut(Scope scope, boolean isSleep, long nanos, DelaySite site) {
        // The JDK passes on a little less than it was given.
        long millis = TimeUnit.NANOSECONDS.toMillis(nanos - 1) + 1;
        write(isSleep ? "sleep" : "timeout", scope, millis + "\t" + site.frame());
    }

    private void write(String what, Scope scope, String details) {
        file.write(what + "\t" + Orderings.plain(scope.name) + "\t" + details + "\n");
    }
}
