package dev.jriffle.runtime;

import java.util.TreeMap;

/**
 * Which points are late. {@code jriffle.timing} is {@code PATTERN,MOST,SUM}, with both limits in milliseconds.
 * {@code jriffle.late} replaces the pattern by entries of the form {@code POINT@METHOD#CALL=MILLIS}, each of which
 * may have the name of a test and a tab in front.
 */
final class DelayPlan {
    static final int START = 0;
    static final int IN_TEST = 1;
    static final int IN_OTHER = 2;

    private static final String TIMING = "jriffle.timing";
    private static final String LATE = "jriffle.late";
    /** In one test. Each is one launch when a failure is narrowed down. */
    private static final int MOST_CHOSEN = 16;
    /** Of the later calls at a point, the seed takes one in four. */
    private static final int FIRST_CALLS = 2;

    final int most;
    final int sum;
    final boolean isControl;
    private final long seed;
    private final String pattern;
    private final TreeMap<String, Integer> explicit;

    DelayPlan(Settings settings) {
        String[] fields = System.getProperty(TIMING).split(",");
        if (fields.length != 3) {
            throw Settings.malformed(TIMING, "expected PATTERN,MOST,SUM");
        }
        pattern = fields[0];
        most = number(TIMING, fields[1]);
        sum = number(TIMING, fields[2]);
        isControl = settings.isControl;
        seed = settings.seed;
        String late = System.getProperty(LATE);
        explicit = late == null ? null : new TreeMap<String, Integer>();
        for (String entry : late == null ? new String[0] : Settings.textOrFile(LATE, late).split(late.startsWith("@") ? "\n" : ";")) {
            int value = entry.lastIndexOf('=');
            if (!entry.isEmpty()) {
                explicit.put(entry.substring(0, Math.max(value, 0)), number(LATE, entry.substring(value + 1)));
            }
        }
    }

    private static int number(String property, String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw Settings.malformed(property, "expected milliseconds, found " + text);
        }
    }

    boolean isExplicit() {
        return explicit != null;
    }

    /** 0 if this call is on time. */
    int millis(String test, String key, int call, int role, DelayAccount account) {
        if (explicit != null) {
            String entry = key + "#" + call;
            return explicit.getOrDefault(Orderings.plain(test) + "\t" + entry, explicit.getOrDefault(entry, 0));
        }
        int start = role == START ? ++account.starts : 0;
        long draw = Mix.of(Mix.of(seed, key), call) >>> 1;
        if (account.chosen == MOST_CHOSEN || !holds(role, start, draw >>> 2) || call > FIRST_CALLS && draw % 4 != 0) {
            return 0;
        }
        // Each is a little less late than the one before, so that they overtake each other.
        return Math.max(1, most - most * (account.chosen++ % 4) / 8);
    }

    private boolean holds(int role, int start, long draw) {
        switch (pattern) {
            case "starts":
                return role == START;
            case "odd-starts":
                return start % 2 == 1;
            case "even-starts":
                return role == START && start % 2 == 0;
            case "test-thread":
                return role == IN_TEST;
            case "other-threads":
                return role == IN_OTHER;
            default:
                return draw % 3 == 0;
        }
    }
}
