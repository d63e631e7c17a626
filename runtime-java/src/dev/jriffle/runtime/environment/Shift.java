package dev.jriffle.runtime.environment;

import dev.jriffle.runtime.Clocks;
import dev.jriffle.runtime.Frames;
import java.io.File;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The wall clock, moved by an offset. The JDK reads it before the VM is up, so this class has no static initializer. */
public final class Shift {
    private static final String DATE = "date";

    private static long offset;

    private Shift() {}

    static void moveTo(long epochMillis) {
        offset = epochMillis - System.currentTimeMillis();
        Clocks.follow();
    }

    static void stop() {
        offset = 0;
    }

    private static boolean applies() {
        return offset != 0 && (!Calls.areFollowed() || Calls.chooses(DATE, ""));
    }

    public static long millis() {
        return of(System.currentTimeMillis());
    }

    public static long of(long real) {
        return applies() ? real + offset : real;
    }

    public static Instant instant(Instant real) {
        return applies() ? real.plusMillis(offset) : real;
    }

    public static Optional<Instant> start(Optional<Instant> real) {
        return real.isPresent() ? Optional.of(instant(real.get())) : real;
    }

    /** The operating system would take the deadline for a real time. */
    public static boolean parksUntil(long deadline) {
        if (offset != 0) {
            LockSupport.parkNanos(nanosUntil(deadline));
        }
        return offset != 0;
    }

    public static boolean parksOnUntil(Object blocker, long deadline) {
        if (offset != 0) {
            LockSupport.parkNanos(blocker, nanosUntil(deadline));
        }
        return offset != 0;
    }

    private static long nanosUntil(long deadline) {
        long now = millis();
        return deadline <= now ? 0 : TimeUnit.MILLISECONDS.toNanos(deadline - now);
    }

    /** The program talks to something that has the real time. */
    public static void leavingJvm() {
        if (offset != 0 && Calls.areFollowed()) {
            Calls.chooses("outside", "");
        }
    }

    /** @param file a name or a path. Only jriffle knows which files the build has made. */
    public static void opening(Object file) {
        if (offset != 0 && Calls.areFollowed()) {
            String name = String.valueOf(file);
            if (!name.endsWith(".class") && !name.endsWith(".jar") && name.indexOf('\t') < 0 && name.indexOf('\n') < 0) {
                Calls.opened(new File(name).getAbsolutePath());
            }
        }
    }

    /** Class loaders look at the times of jars too, so only the program's own look counts. */
    public static void readingFileTime() {
        if (offset != 0 && Calls.areFollowed()) {
            StackTraceElement[] stack = new Throwable().getStackTrace();
            int caller = 2;
            while (caller < stack.length && stack[caller].getClassName().startsWith("java.nio.file.Files")) {
                caller++;
            }
            if (caller < stack.length && !Frames.isJdk(stack[caller])) {
                leavingJvm();
            }
        }
    }
}
