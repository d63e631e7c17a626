package dev.jriffle.runtime;

import java.util.BitSet;
import java.util.TreeMap;

/** {@code jriffle.only}: the few calls that are shuffled, as {@code API@SITE} or {@code API@SITE#1,5-9}. */
final class ChosenCalls {
    static final String PROPERTY = "jriffle.only";

    private static final int MAX_CALL = 1 << 24;

    /** An empty set stands for every call at the site. */
    private final TreeMap<String, BitSet> calls = new TreeMap<>();

    /** @param value entries separated by semicolons, or {@code @} and a file of them */
    ChosenCalls(String value) {
        for (String entry : Settings.textOrFile(PROPERTY, value).split(";")) {
            int numbers = entry.indexOf('#');
            if (entry.indexOf('@') > 0) {
                calls.put(numbers < 0 ? entry : entry.substring(0, numbers), parse(numbers < 0 ? null : entry.substring(numbers + 1)));
            } else if (!entry.isEmpty()) {
                throw Settings.malformed(PROPERTY, "expected API@SITE, as `jriffle debug` prints it");
            }
        }
    }

    private static BitSet parse(String ranges) {
        BitSet numbers = new BitSet();
        for (String range : ranges == null ? new String[0] : ranges.split(",", -1)) {
            int dash = range.indexOf('-');
            int first = number(dash < 0 ? range : range.substring(0, dash), 1);
            numbers.set(first, number(range.substring(dash + 1), first) + 1);
        }
        return numbers;
    }

    private static int number(String text, int least) {
        int number;
        try {
            number = Integer.parseInt(text);
        } catch (NumberFormatException e) {
            number = 0;
        }
        if (number < least || number > MAX_CALL) {
            throw Settings.malformed(PROPERTY, "calls are numbered from 1 to " + MAX_CALL + ", as in #1,5-9");
        }
        return number;
    }

    boolean mentions(String api) {
        String next = calls.ceilingKey(api + "@");
        return next != null && next.startsWith(api + "@");
    }

    boolean holds(String apiAtSite, int call) {
        BitSet numbers = calls.get(apiAtSite);
        return numbers != null && (numbers.isEmpty() || numbers.get(call));
    }
}
