package dev.jriffle.runtime.environment;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import dev.jriffle.runtime.wire.Plan;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class DefaultsTest {
    private static long millis(String date) {
        return Defaults.utcMillis(Plan.parse("k:date=" + date).of("k").get("date"));
    }

    @Test
    void aDateMayLeaveOutItsTimeOrItsSeconds() {
        assertEquals(Instant.parse("2028-02-29T23:59:58Z").toEpochMilli(), millis("2028-02-29T23:59:58Z"));
        assertEquals(Instant.parse("2028-02-29T12:00:00Z").toEpochMilli(), millis("2028-02-29T12:00"));
        assertEquals(Instant.parse("2028-02-29T00:00:00Z").toEpochMilli(), millis("2028-02-29"));
        assertThrows(IllegalArgumentException.class, () -> millis("2027-02-29"));
    }
}
