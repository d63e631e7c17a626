package dev.jriffle.runtime.random;

import dev.jriffle.runtime.Mix;
import java.util.TreeMap;

/** Which draws of one test an ID forces. */
final class Pattern {
    /** Draws that repeat a value may go on for longer, since any two of many values can be equal. */
    private static final double RAREST_REPEAT = 1e-18;
    private static final int MOST_REPEATS = 18;

    private final long seed;
    private final int execution;
    /** By a hash of the program's frames. */
    private final TreeMap<Long, Caller> callers = new TreeMap<>();

    private static final class Caller {
        final int number;
        int calls;
        /** Of all that it has been given. */
        double chance = 1;

        Caller(int number) {
            this.number = number;
        }
    }

    /** @param execution the place of the ID in its schedule */
    Pattern(long seed, int execution) {
        this.seed = seed;
        this.execution = execution;
    }

    /** Null to leave the draw alone. */
    Place next(long frames, double size) {
        callers.putIfAbsent(frames, new Caller(callers.size()));
        Caller caller = callers.get(frames);
        Place place = placeOf(caller.number + caller.calls, Mix.of(Mix.of(seed, frames), ++caller.calls));
        if (place == null) {
            return null;
        }
        // A loop that waits for another value must get one.
        caller.chance *= Place.chance(size);
        boolean isAllowed = place.isEnd()
            ? caller.calls <= 2 || caller.chance >= Place.BAND
            : caller.calls <= MOST_REPEATS && caller.chance >= RAREST_REPEAT;
        return isAllowed && size > 1 ? place : null;
    }

    private Place placeOf(int turn, long draw) {
        switch (execution) {
            case 0:
                return Place.LOW;
            case 1:
                return Place.HIGH;
            case 2:
            case 3:
                return turn % 2 == execution % 2 ? Place.LOW : Place.HIGH;
            case 4:
                return Place.MIDDLE;
            case 5:
                return Place.FIFTH;
            default:
                return (draw & 6) != 0 ? null : (draw & 1) == 0 ? Place.LOW : Place.HIGH;
        }
    }
}
