package dev.jriffle.runtime.random;

/** Where in its range a forced draw falls. A position is that as a fraction of 2^64, without a sign. */
final class Place {
    /** In a range with more values, a place is a band of this share, so that it is never rarer than once in a million. */
    static final double BAND = 1e-6;
    /** A draw near a place shares up to this many leading bits with it. */
    private static final int DEPTH = 20;
    private static final String NEAR = "near-";

    static final Place LOW = new Place("low", 0, BAND);
    static final Place HIGH = new Place("high", Math.nextDown(1.0), 1 - 2 * BAND);
    /** A letter, for those that draw from all of ASCII and keep the letters. */
    static final Place MIDDLE = new Place("middle", 0.5, 0.5);
    /** A digit, in the same way. */
    static final Place FIFTH = new Place("fifth", 0.2, 0.2);

    final String name;
    private final double point;
    /** The band at an end leaves out the last millionth, where a fault may lie that is too rare to blame. */
    private final double bandStart;

    private Place(String name, double point, double bandStart) {
        this.name = name;
        this.point = point;
        this.bandStart = bandStart;
    }

    /** Null if there is none. */
    static Place named(String value) {
        for (Place place : new Place[] {LOW, HIGH, MIDDLE, FIFTH}) {
            if (value.equals(place.name) || value.equals(NEAR + place.name)) {
                return place;
            }
        }
        return null;
    }

    /** Such a draw is a sample for estimating a chance. */
    static boolean isNear(String value) {
        return value.startsWith(NEAR);
    }

    boolean isEnd() {
        return this == LOW || this == HIGH;
    }

    /** Of a real draw's falling on a place. */
    static double chance(double size) {
        return Math.max(1 / size, BAND);
    }

    /** @param noise real random bits */
    long position(double size, long noise) {
        double fraction = size * BAND <= 1 ? (Math.floor(point * size) + 0.5) / size : bandStart + BAND * fraction(noise);
        return (long) (fraction * 0x1p53) << 11 | noise & 0x7FF;
    }

    static double fraction(long position) {
        return (position >>> 11) * 0x1p-53;
    }

    /** A position that shares some leading bits with {@code anchor}: none, or up to {@link #DEPTH}, all as likely. */
    static long near(long anchor, long noise, long moreNoise) {
        long free = -1L >>> Long.remainderUnsigned(moreNoise, DEPTH + 1);
        return anchor & ~free | noise & free;
    }

    /** How much likelier a real generator is to give {@code position} than {@link #near} is. */
    static double weight(long anchor, long position) {
        int shared = Math.min(Long.numberOfLeadingZeros(anchor ^ position), DEPTH);
        return (DEPTH + 1.0) / ((2L << shared) - 1);
    }
}
