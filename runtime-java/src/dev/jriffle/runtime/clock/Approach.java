package dev.jriffle.runtime.clock;

import static dev.jriffle.runtime.WallClock.NANOS_PER_MILLI;

import dev.jriffle.runtime.Harness;
import java.time.ZoneId;
import java.util.TimeZone;

/** Brings the clock to just before a boundary, at the first read of each test. */
final class Approach {
    /** What is read outside the tests is this long before a day's end, so that a static field has the same day. */
    private static final long LEAD_MILLIS = 600_000;

    private final Boundary boundary;
    private final Hand hand;
    /** For a control: how far from the boundary all this happens. */
    private final long moved;
    /** Where the clock is set between tests. 0 until the first read, and for a boundary that is near. */
    private long base;
    private boolean isDue;
    /** Of the zone in which the boundary lies. */
    private int zoneMillis;

    Approach(Boundary boundary, Hand hand, long movedMillis) {
        this.boundary = boundary;
        this.hand = hand;
        moved = movedMillis;
    }

    synchronized void testBegins() {
        isDue = !hand.lingers();
    }

    synchronized void testEnded() {
        isDue = false;
        if (base != 0) {
            hand.set(base, System.currentTimeMillis() * NANOS_PER_MILLI);
        }
    }

    /** Not at the JVM's start, since a build may set the zone after that. */
    synchronized void firstRead(long real) {
        if (base == 0 && boundary.isFar()) {
            base = (next(real / NANOS_PER_MILLI) - LEAD_MILLIS + moved) * NANOS_PER_MILLI;
            hand.set(base, real);
        }
    }

    synchronized void programReads(long real, long shown) {
        if (isDue) {
            isDue = false;
            long from = (base != 0 ? base : shown) / NANOS_PER_MILLI - (base != 0 ? moved : 0);
            hand.linger((next(from) + moved) * NANOS_PER_MILLI, real, System.nanoTime());
        }
    }

    synchronized int zoneMillis() {
        return zoneMillis;
    }

    private long next(long millis) {
        Harness.enter();
        try {
            TimeZone zone = boundary.isFar() ? TimeZone.getDefault() : null;
            ZoneId id = zone == null ? null : zone.toZoneId();
            long next = boundary.after(millis, id);
            zoneMillis = zone == null ? 0 : zone.getOffset(next - 1);
            return next;
        } finally {
            Harness.leave();
        }
    }
}
