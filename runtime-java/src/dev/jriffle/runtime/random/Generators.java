package dev.jriffle.runtime.random;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Harness;
import java.lang.ref.WeakReference;

/** The generators that nobody has seeded. They are known by identity, and may be collected. */
final class Generators {
    private static final int BUCKETS = 4096;
    /** Of the additions, one in this many also drops what has been collected from its bucket. */
    private static final int SWEEP = 61;

    private final Node[] buckets = new Node[BUCKETS];
    private int additions;
    /** A seeded generator may make millions of draws in a row. */
    private volatile WeakReference<Object> lastSeeded = new WeakReference<>(null);

    private static final class Node extends WeakReference<Object> {
        Node next;

        Node(Object generator, Node next) {
            super(generator);
            this.next = next;
        }
    }

    private static int bucketOf(Object generator) {
        Harness.enter();
        try {
            return System.identityHashCode(generator) & (BUCKETS - 1);
        } finally {
            Harness.leave();
        }
    }

    /** A subclass of the program's may be a stub whose values are fixed. */
    synchronized void add(Object generator) {
        if (!Frames.isSurelyJdk(generator.getClass().getName())) {
            return;
        }
        int bucket = bucketOf(generator);
        buckets[bucket] = new Node(generator, buckets[bucket]);
        for (Node node = ++additions % SWEEP == 0 ? buckets[bucket] : null; node != null; node = node.next) {
            while (node.next != null && node.next.get() == null) {
                node.next = node.next.next;
            }
        }
    }

    synchronized void remove(Object generator) {
        for (Node node = find(generator); node != null; node = find(generator)) {
            node.clear();
        }
    }

    boolean holds(Object generator) {
        if (generator == lastSeeded.get()) {
            return false;
        }
        boolean holds = generator.getClass().getName().startsWith("java.util.concurrent.ThreadLocalRandom") || find(generator) != null;
        if (!holds) {
            lastSeeded = new WeakReference<>(generator);
        }
        return holds;
    }

    private synchronized Node find(Object generator) {
        Node node = buckets[bucketOf(generator)];
        while (node != null && node.get() != generator) {
            node = node.next;
        }
        return node;
    }
}
