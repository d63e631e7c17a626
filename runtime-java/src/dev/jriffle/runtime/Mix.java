package dev.jriffle.runtime;

/** Turns a seed and a key into well-spread bits. Execution IDs depend on these exact values. */
public final class Mix {
    private Mix() {}

    public static long of(long seed, long key) {
        long bits = seed + (key + 1) * 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    /** Unlike {@code String.hashCode}, keeps "Aa" and "BB" apart. */
    public static long of(long seed, String key) {
        long bits = seed;
        for (int i = 0; i < key.length(); i++) {
            bits = (bits ^ key.charAt(i)) * 0x100000001B3L;
        }
        return of(bits, key.length());
    }
}
