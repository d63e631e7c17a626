package dev.jriffle.reduce;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Takes the same steps as crates/ddmin/src/search.rs; tests/data/reduce-vectors.txt holds both to that. */
final class Search<C> {
    /** Up to this size, a result is not worth more trials than 1-minimality takes. */
    private static final int SMALL = 6;
    /** The longest stretch that a sweep drops. */
    private static final int WIDEST = 8;

    private final Predicate<List<C>> fails;
    private List<C> kept;

    Search(List<C> failing, Predicate<List<C>> fails) {
        this.kept = failing;
        this.fails = fails;
    }

    List<C> run() {
        bisect();
        boolean structured = false;
        int width = 1;
        while (width <= (structured ? WIDEST : kept.size() > SMALL ? 2 : 1)) {
            if (sweep(width)) {
                // Bisection kept these, so items depend on each other, as brackets do.
                structured = true;
                width = 1;
            } else {
                width++;
            }
        }
        return kept;
    }

    /** Finds one needed item at a time, from the last, and drops what lies between them. */
    private void bisect() {
        Gaps gaps = new Gaps();
        int left = kept.size();
        while (left > 0) {
            int least = 0;
            int most = left;
            while (least < most) {
                int gap = gaps.split(least, most, left);
                if (drop(left - gap, left - least)) {
                    least = gap;
                } else {
                    most = gap - 1;
                }
            }
            gaps.record(least);
            left -= least + 1;
        }
    }

    /** Tries to drop each stretch of {@code width} items, from the last. Says whether any went. */
    private boolean sweep(int width) {
        boolean dropped = false;
        for (int end = kept.size(); end >= width; end = Math.min(end - 1, kept.size())) {
            dropped |= drop(end - width, end);
        }
        return dropped;
    }

    private boolean drop(int start, int end) {
        List<C> candidate = new ArrayList<>(kept);
        candidate.subList(start, end).clear();
        if (!fails.test(candidate)) {
            return false;
        }
        kept = candidate;
        return true;
    }
}
