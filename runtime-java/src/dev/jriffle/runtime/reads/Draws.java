package dev.jriffle.runtime.reads;

import dev.jriffle.runtime.Mix;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** The hooks of the kind RANDOM. */
public final class Draws {
    private static final String RANDOM = "RANDOM";
    private static final AtomicLong GENERATORS = new AtomicLong();

    private Draws() {}

    public static long number(long live) {
        return Reads.number(RANDOM, "ThreadLocalRandom", live);
    }

    public static double fraction(double live) {
        return Reads.isOn() ? Double.parseDouble(Reads.value(RANDOM, "Math.random", "", Double.toString(live))) : live;
    }

    /** The JDK mixes a counter into each seed. It moves into {@link #freshSeed}, so that a served seed is the whole seed. */
    public static long none() {
        return 0;
    }

    public static long freshSeed() {
        return Reads.number(RANDOM, "new Random", Mix.of(System.nanoTime(), GENERATORS.incrementAndGet()));
    }

    public static long splittableSeed(AtomicLong shared, long step) {
        return Reads.number(RANDOM, "new SplittableRandom", shared.getAndAdd(step));
    }

    public static void fill(byte[] bytes) {
        if (Reads.isOn()) {
            byte[] served = Base64.getDecoder().decode(Reads.value(RANDOM, "SecureRandom", "", Base64.getEncoder().encodeToString(bytes)));
            System.arraycopy(served, 0, bytes, 0, Math.min(served.length, bytes.length));
        }
    }

    public static byte[] bytes(byte[] live) {
        fill(live);
        return live;
    }

    /** The shared generator was seeded at the first shuffle. This gives each shuffle a seed of its own. */
    public static void shuffle(List<?> list, Random shared) {
        Collections.shuffle(list, Reads.isOn() ? new Random(freshSeed()) : shared);
    }
}
