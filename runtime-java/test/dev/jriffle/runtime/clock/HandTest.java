package dev.jriffle.runtime.clock;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HandTest {
    private static final long MILLI = 1_000_000;
    private static final long START = 1_000_000 * MILLI;

    private final Hand hand = new Hand(0, false);

    /** In milliseconds since the start. */
    private long at(long millis, boolean hasWaited) {
        return (hand.show(START + millis * MILLI, START + millis * MILLI, hasWaited) - START) / MILLI;
    }

    private void stand() {
        at(0, false);
        hand.stand(START);
    }

    @Test
    void aWaitEndsATick() {
        stand();
        assertEquals(0, at(15, false));
        assertEquals(16, at(16, true));
    }

    @Test
    void workThatIsTimedGetsOneTick() {
        hand.timed(START - MILLI);
        stand();
        assertEquals(0, at(16, false));
        assertEquals(17, at(17, false));
    }

    @Test
    void aLongerTickMakesNoLaterStepLonger() {
        stand();
        assertEquals(0, at(60, false));
        assertEquals(16 + 100, at(160, true));
        hand.catchUp();
        assertEquals(161, at(161, false));
    }

    @Test
    void itLingersUntilItPassesAndThenRuns() {
        hand.linger(START + 500 * MILLI, START, START);
        assertEquals(499, at(900, false));
        hand.pass(START + 900 * MILLI);
        assertEquals(601, at(1000, false), 1);
    }

    @Test
    void itNeverGoesBackOrFallsFarBehind() {
        Random random = new Random(1);
        for (long now = 0, last = 0; now < 100_000; now += random.nextInt(30)) {
            long shown = at(now, random.nextInt(9) == 0);
            assertTrue(last <= shown && shown <= now && now - shown <= 250, now + " " + shown);
            last = shown;
            hand.stand(START + now * MILLI);
        }
    }

    @Test
    void eachBoundaryEndsNoLargerUnit() {
        long now = Instant.parse("2027-01-31T04:59:59.500Z").toEpochMilli();
        StringBuilder ends = new StringBuilder();
        for (Boundary boundary : Boundary.values()) {
            ends.append(Instant.ofEpochMilli(boundary.after(now, ZoneId.of("Asia/Tokyo")))).append(' ');
        }
        assertEquals("2027-01-31T05:00:01Z 2027-01-31T05:01:00Z 2027-02-01T15:00:00Z 2027-01-31T15:00:00Z ", ends.toString());
    }
}
