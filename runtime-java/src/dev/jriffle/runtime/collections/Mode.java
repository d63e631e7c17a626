package dev.jriffle.runtime.collections;

/** The modes by number. An enum would run the hook on {@code Enum} before the seed is known. */
final class Mode {
    static final int OFF = 0;
    static final int REVERSE = 1;
    static final int STABLE = 2;
    static final int FULL = 3;
    static final int STABLE2 = 4;
    static final int FULL2 = 5;

    private static final String[] NAMES = {"off", "reverse", "stable", "full", "stable2", "full2"};

    private Mode() {}

    /** Returns -1 for an unknown name. */
    static int named(String name) {
        for (int mode = 0; mode < NAMES.length; mode++) {
            if (NAMES[mode].equalsIgnoreCase(name)) {
                return mode;
            }
        }
        return -1;
    }

    static String name(int mode) {
        return NAMES[mode];
    }

    static boolean drawsAnew(int mode) {
        return mode == FULL || mode == FULL2;
    }

    /** Whether the keys of one bucket follow their insertion. */
    static boolean followsInsertion(int mode) {
        return mode == STABLE2 || mode == FULL2;
    }
}
