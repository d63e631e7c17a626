package dev.jriffle.runtime;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The one wall clock that all Java code reads. The JDK does so before the VM is up, so this class has no static initializer. */
public final class WallClock {
    public static final long NANOS_PER_MILLI = 1_000_000;

    /** Null while the clock runs as the real one does. */
    public static Pace pace;
    /** Null while it is on the real day. It comes on top of the pace. */
    public static Offset offset;

    public interface Pace {
        /**
         * Both times are in nanoseconds since 1970.
         *
         * @param mayBePrograms false where the JDK reads for its own ends
         */
        long shown(long real, boolean mayBePrograms);
    }

    public interface Offset {
        /** For the read that this thread is making. */
        long millis();
    }

    private WallClock() {}

    /** For the JDK's own reads. */
    public static long millis() {
        return of(System.currentTimeMillis(), false);
    }

    static long of(long real, boolean mayBePrograms) {
        Pace current = pace;
        return shifted(current == null ? real : current.shown(real * NANOS_PER_MILLI, mayBePrograms) / NANOS_PER_MILLI);
    }

    public static Instant instant(Instant real) {
        // A test that mocks Instant may have made it null.
        if (real == null) {
            return null;
        }
        Pace current = pace;
        Instant paced = current == null ? real : Instant.ofEpochSecond(0, current.shown(TimeUnit.SECONDS.toNanos(real.getEpochSecond()) + real.getNano(), true));
        return offset == null ? paced : paced.plusMillis(shifted(0));
    }

    /** A past moment of the real clock, on the day that the program sees. */
    public static long shifted(long epochMillis) {
        Offset current = offset;
        return current == null ? epochMillis : epochMillis + current.millis();
    }

    public static Optional<Instant> start(Optional<Instant> real) {
        return real.isPresent() ? Optional.of(real.get().plusMillis(shifted(0))) : real;
    }

    /** The operating system would take the deadline for a real time. */
    public static boolean parksUntil(long deadline) {
        return parksOnUntil(null, deadline);
    }

    public static boolean parksOnUntil(Object blocker, long deadline) {
        if (pace == null && offset == null) {
            return false;
        }
        long now = millis();
        LockSupport.parkNanos(blocker, deadline <= now ? 0 : TimeUnit.MILLISECONDS.toNanos(deadline - now));
        return true;
    }
}
