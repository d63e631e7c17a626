package java.util;

import dev.jriffle.runtime.collections.Order;

/** Reads the chains of HashMap, Hashtable and WeakHashMap, whose node classes have nothing in common. */
final class Chains {
    private Chains() {}

    static Object[] sorted(Object head, long order) {
        Object[] nodes = new Object[4];
        int count = 0;
        for (Object node = head; node != null; node = after(node)) {
            if (count == nodes.length) {
                nodes = Arrays.copyOf(nodes, count * 2);
            }
            nodes[count++] = node;
        }
        long[] ranks = new long[count];
        for (int i = 0; i < count; i++) {
            ranks[i] = Order.chainRank(order, hashOf(nodes[i]), i);
        }
        Arrays.sort(ranks);
        Object[] sorted = new Object[count];
        for (int i = 0; i < count; i++) {
            sorted[i] = nodes[Order.chainPosition(order, ranks[i])];
        }
        return sorted;
    }

    private static Object after(Object node) {
        if (node instanceof HashMap.Node<?, ?>) {
            return ((HashMap.Node<?, ?>) node).next;
        }
        return node instanceof Hashtable.Entry<?, ?> ? ((Hashtable.Entry<?, ?>) node).next : ((WeakHashMap.Entry<?, ?>) node).next;
    }

    private static int hashOf(Object node) {
        if (node instanceof HashMap.Node<?, ?>) {
            return ((HashMap.Node<?, ?>) node).hash;
        }
        return node instanceof Hashtable.Entry<?, ?> ? ((Hashtable.Entry<?, ?>) node).hash : ((WeakHashMap.Entry<?, ?>) node).hash;
    }

    /** Tells tables of one size apart at a bounded cost: by the first hash near the start. */
    static int summary(Object[] table, int size) {
        int sampled = table == null ? 0 : Math.min(table.length, 16);
        for (int bucket = 0; bucket < sampled; bucket++) {
            Object node = table[bucket];
            if (node != null) {
                return size * 31 + hashOf(node);
            }
        }
        return size;
    }
}
