package dev.jriffle.runtime.random;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.WeakTable;
import java.lang.ref.WeakReference;

/** The generators that nobody has seeded. */
final class Generators {
    private final WeakTable<Boolean> unseeded = new WeakTable<>();
    /** A seeded generator may make millions of draws in a row. */
    private volatile WeakReference<Object> lastSeeded = new WeakReference<>(null);

    /** A subclass of the program's may be a stub whose values are fixed. */
    void add(Object generator) {
        if (Frames.isSurelyJdk(generator.getClass().getName())) {
            unseeded.put(generator, true);
        }
    }

    void remove(Object generator) {
        unseeded.put(generator, null);
    }

    boolean holds(Object generator) {
        if (generator == lastSeeded.get()) {
            return false;
        }
        boolean holds = generator.getClass().getName().startsWith("java.util.concurrent.ThreadLocalRandom") || unseeded.get(generator) != null;
        if (!holds) {
            lastSeeded = new WeakReference<>(generator);
        }
        return holds;
    }
}
