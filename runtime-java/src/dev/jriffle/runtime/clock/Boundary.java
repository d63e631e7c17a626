package dev.jriffle.runtime.clock;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** The end of a unit of time. Each is the end of no larger unit, so that a failure there tells which unit matters. */
enum Boundary {
    SECOND("next-second"), MINUTE("next-minute"), DAY("next-day"), MONTH("next-month");

    private static final long SECOND_MILLIS = 1000;
    private static final long MINUTE_MILLIS = 60 * SECOND_MILLIS;
    /** Some zone begins an hour at each quarter. */
    private static final long QUARTER_MILLIS = 15 * MINUTE_MILLIS;
    /** The clock lingers before the boundary, and must not go back to do so. */
    private static final long ROOM_MILLIS = 2;

    private final String value;

    Boundary(String value) {
        this.value = value;
    }

    /** Null if there is none. */
    static Boundary named(String value) {
        for (Boundary boundary : values()) {
            if (boundary.value.equals(value)) {
                return boundary;
            }
        }
        return null;
    }

    /** Whether the whole JVM has to be moved near it. */
    boolean isFar() {
        return this == DAY || this == MONTH;
    }

    /** In milliseconds since 1970. */
    long after(long millis, ZoneId zone) {
        if (isFar()) {
            LocalDate next = Instant.ofEpochMilli(millis).atZone(zone).toLocalDate().plusDays(1);
            while (next.getDayOfMonth() == 1 != (this == MONTH)) {
                next = next.plusDays(1);
            }
            return next.atStartOfDay(zone).toInstant().toEpochMilli();
        }
        long unit = this == SECOND ? SECOND_MILLIS : MINUTE_MILLIS;
        long next = ((millis + ROOM_MILLIS) / unit + 1) * unit;
        return next % (this == SECOND ? MINUTE_MILLIS : QUARTER_MILLIS) == 0 ? next + unit : next;
    }
}
