package dev.jriffle.runtime.random;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PlaceTest {
    private final SplittableRandom noise = new SplittableRandom(1);

    @Test
    void theEndsOfASmallRangeAreItsFirstAndLastValue() {
        for (int size : new int[] {2, 3, 500, 1_000_000}) {
            assertEquals(0, (int) (Place.fraction(Place.LOW.position(size, noise.nextLong())) * size));
            assertEquals(size - 1, (int) (Place.fraction(Place.HIGH.position(size, noise.nextLong())) * size));
        }
    }

    @Test
    void theLastMillionthOfALargeRangeIsNeverGiven() {
        for (int i = 0; i < 1000; i++) {
            assertEquals(1.5e-6, Place.fraction(Place.LOW.position(0x1p32, noise.nextLong())), 0.5e-6);
            assertEquals(1.5e-6, 1 - Place.fraction(Place.HIGH.position(0x1p32, noise.nextLong())), 0.5e-6);
        }
    }

    @Test
    void weightedSamplesGiveTheRealChance() {
        for (double chance : new double[] {0.3, 1e-2, 1e-4, 1e-6}) {
            double sum = 0;
            for (int i = 0; i < 20_000; i++) {
                long position = Place.near(0, noise.nextLong(), noise.nextLong());
                sum += Place.fraction(position) < chance ? Place.weight(0, position) : 0;
            }
            assertEquals(chance, sum / 20_000, chance / 10);
        }
    }

    @Test
    void oneLineIsForcedOnlyWhileThatIsLikelyEnough() {
        Pattern first = new Pattern(1, 0);
        for (int call = 1; call <= 5; call++) {
            assertSame(Place.LOW, first.next(7, 10));
        }
        first.next(7, 10);
        assertNull(first.next(7, 10));
        assertSame(Place.LOW, first.next(8, 10));
    }

    @Test
    void theThirdExecutionTakesTheEndsByTurns() {
        Pattern third = new Pattern(100_003, 2);
        assertSame(Place.LOW, third.next(7, 100));
        assertSame(Place.HIGH, third.next(8, 100));
        assertSame(Place.HIGH, third.next(7, 100));
    }
}
