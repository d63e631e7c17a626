package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Mix;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Settings;

/** Which points are late: those that the plan names, and unless it names them all, those of the seed's pattern. */
final class DelayPlan {
    static final int START = 0;
    static final int IN_TEST = 1;
    static final int IN_OTHER = 2;

    /** The patterns of a schedule's first executions, by their places. Later ones draw their points. */
    private static final int STARTS = 0;
    private static final int TEST_THREAD = 1;
    private static final int OTHER_THREADS = 2;
    private static final int ODD_STARTS = 3;
    private static final int EVEN_STARTS = 4;
    /** A schedule counts its seeds up from the start of a block, so that a seed tells its place. */
    private static final long BLOCK = 100_000;

    private static final int USUAL_MILLIS = 250;
    private static final int LONGEST_MILLIS = 600_000;
    /** In one test. Each is one launch when a failure is narrowed down. */
    private static final int MOST_CHOSEN = 16;
    /** Of the later calls at a point, the seed takes one in four. */
    private static final int FIRST_CALLS = 2;

    final Settings settings;
    /** In milliseconds: one delay, and all those of a test. */
    final int most;
    final int sum;
    final boolean isControl;
    final boolean isExplicit;
    private final long seed;
    private final int place;

    DelayPlan(Settings settings) {
        this.settings = settings;
        int one = millis(settings.get("max-delay"), USUAL_MILLIS);
        sum = millis(settings.get("max-delay-sum"), Math.min(3 * one, LONGEST_MILLIS));
        most = Math.min(one, sum);
        isControl = settings.isControl();
        isExplicit = settings.isOnlyChosen();
        seed = settings.seed();
        place = (int) Math.floorMod(seed - 1, BLOCK);
        // A hook could only throw into the program.
        for (Atom call : settings.calls()) {
            millis(call, most);
        }
    }

    private static int millis(Atom atom, int usual) {
        return atom == null || atom.value().isEmpty() ? usual : atom.number(1, LONGEST_MILLIS);
    }

    /** The length of the delay that the plan names for this call, or 0. */
    int named(String key, int call, String during) {
        Atom atom = settings.chosen(key, call, during);
        return atom == null ? 0 : millis(atom, most);
    }

    /** The length of the delay that the pattern gives this call, or 0. */
    int drawn(String key, int call, int role, DelayAccount account) {
        int start = role == START ? ++account.starts : 0;
        long draw = Mix.of(Mix.of(seed, key), call) >>> 1;
        if (isExplicit || account.chosen == MOST_CHOSEN || !holds(role, start, draw >>> 2) || call > FIRST_CALLS && draw % 4 != 0) {
            return 0;
        }
        // Each is a little less late than the one before, so that they overtake each other.
        return Math.max(1, most - most * (account.chosen++ % 4) / 8);
    }

    private boolean holds(int role, int start, long draw) {
        switch (place) {
            case STARTS:
                return role == START;
            case ODD_STARTS:
                return start % 2 == 1;
            case EVEN_STARTS:
                return role == START && start % 2 == 0;
            case TEST_THREAD:
                return role == IN_TEST;
            case OTHER_THREADS:
                return role == IN_OTHER;
            default:
                return draw % 3 == 0;
        }
    }
}
