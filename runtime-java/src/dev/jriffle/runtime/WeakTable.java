package dev.jriffle.runtime;

import java.lang.ref.WeakReference;

/** What a kind knows of the program's objects. They are told apart by identity, and may be collected. */
public final class WeakTable<V> {
    private static final int BUCKETS = 4096;

    private final Node[] buckets = new Node[BUCKETS];

    private static final class Node extends WeakReference<Object> {
        final Object value;
        Node next;

        Node(Object key, Object value, Node next) {
            super(key);
            this.value = value;
            this.next = next;
        }
    }

    private static int bucketOf(Object key) {
        Harness.enter();
        try {
            return System.identityHashCode(key) & (BUCKETS - 1);
        } finally {
            Harness.leave();
        }
    }

    /** Null stands for no value. What has been collected from the same bucket is dropped on the way. */
    public synchronized void put(Object key, V value) {
        int bucket = bucketOf(key);
        Node first = new Node(key, value, buckets[bucket]);
        for (Node node = first; node != null; node = node.next) {
            while (node.next != null && (node.next.get() == null || node.next.get() == key)) {
                node.next = node.next.next;
            }
        }
        buckets[bucket] = value == null ? first.next : first;
    }

    @SuppressWarnings("unchecked")
    public synchronized V get(Object key) {
        Node node = buckets[bucketOf(key)];
        while (node != null && node.get() != key) {
            node = node.next;
        }
        return node == null ? null : (V) node.value;
    }
}
