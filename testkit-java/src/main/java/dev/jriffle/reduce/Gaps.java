package dev.jriffle.reduce;

/**
 * Learns how many items lie between two needed ones, so that each trial halves the odds and not merely the range.
 * crates/ddmin/src/gaps.rs does the same arithmetic in the same order, and explains the constants.
 */
final class Gaps {
    private static final int CLASSES = 34;
    private static final double MEMORY = 0.9;
    private static final double PRIOR = 0.04;

    private final double[] weights = new double[CLASSES];
    private int found;

    void record(int gap) {
        // The first is a distance to the list's end, not to another needed item.
        if (++found == 1) {
            return;
        }
        for (int i = 0; i < CLASSES; i++) {
            weights[i] *= MEMORY;
        }
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(gap);
        if (bits == 0) {
            weights[0] += 1.0;
        } else {
            weights[bits - 1] += 0.25;
            weights[bits] += 0.5;
            weights[bits + 1] += 0.25;
        }
    }

    /** How many of {@code left} items to try to drop, given that the gap is from {@code least} to {@code most}. */
    int split(int least, int most, int left) {
        if (found == 0) {
            return least + (most - least + 1) / 2;
        }
        // Most failures need a single item.
        if (found == 1 && most == left) {
            return left;
        }
        double half = (weightBelow(least, left) + weightBelow(most + 1, left)) / 2.0;
        int low = least + 1;
        int high = most;
        while (low < high) {
            int middle = low + (high - low) / 2;
            if ((weightBelow(middle, left) + weightBelow(middle + 1, left)) / 2.0 < half) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The weight of all gaps under {@code gap}. A gap of {@code left} or more means that nothing else is needed. */
    private double weightBelow(int gap, int left) {
        double sum = (double) Math.min(gap, left) / left;
        if (gap > left) {
            sum += 1.0 / found;
        }
        for (int bits = 0; bits < CLASSES; bits++) {
            long first = (1L << bits) / 2;
            long size = Math.max(first, 1);
            double prior = first < left ? PRIOR : 0.0;
            long covered = gap > left ? size : Math.min(Math.max(gap - first, 0), size);
            sum += (weights[bits] + prior) * covered / size;
        }
        return sum;
    }
}
