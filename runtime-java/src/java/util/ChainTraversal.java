package java.util;

import dev.jriffle.runtime.Order;

/**
 * Walks a table of chains lazily: only a chain of three or more nodes is copied.
 *
 * <p>The loops are static, so that the JIT can keep a traversal in registers without inlining them.
 */
abstract class ChainTraversal extends Traversal {
    private static final Object[] NO_TABLE = {};

    private final long order;
    private Object[] table;
    private int mask;
    private int position;
    /** The other node of a chain of two. */
    private Object second;
    private Object[] chain;
    private int chainPosition;

    ChainTraversal(int view, long order) {
        super(view);
        this.order = order;
    }

    final void begin(Object[] buckets) {
        table = buckets == null ? NO_TABLE : buckets;
        mask = Order.mask(table.length);
    }

    /** Returns null at the end. */
    final Object nextNode() {
        Object node = second;
        if (node != null) {
            second = null;
            return node;
        }
        if (chain != null) {
            node = chain[chainPosition++];
            if (chainPosition == chain.length) {
                chain = null;
            }
            return node;
        }
        // Another thread may empty a Hashtable's bucket between the two reads.
        while (node == null) {
            long found = seek(table, mask, order, position);
            if (found < 0) {
                position = mask + 1;
                return null;
            }
            position = (int) (found >>> 32) + 1;
            node = table[(int) found];
        }
        Object other = after(node);
        if (other == null) {
            return node;
        }
        if (after(other) != null) {
            Object[] nodes = sortedChain(node, order);
            chain = nodes.length > 1 ? nodes : null;
            chainPosition = 1;
            return nodes[0];
        }
        boolean swap = Order.chainRank(order, hashOf(node), 0) > Order.chainRank(order, hashOf(other), 1);
        second = swap ? node : other;
        return swap ? other : node;
    }

    /** The next position whose bucket is in use, in the upper half, and that bucket in the lower; or -1. */
    private static long seek(Object[] table, int mask, long order, int from) {
        int row = Order.row(order, mask);
        int flip = Order.flip(order, mask);
        int position = from;
        while (position <= mask) {
            int start = Order.blockStart(order, position, mask);
            int last = Math.min(mask, position | (Order.BLOCK - 1));
            if (last - position == Order.BLOCK - 1 && isEmptyBlock(table, start)) {
                position = last + 1;
            }
            for (; position <= last; position++) {
                int bucket = start | Order.inBlock(row, flip, position);
                if (bucket < table.length && table[bucket] != null) {
                    return (long) position << 32 | bucket;
                }
            }
        }
        return -1;
    }

    private static boolean isEmptyBlock(Object[] table, int start) {
        int end = Math.min(table.length, start + Order.BLOCK);
        for (int bucket = start; bucket < end; bucket++) {
            if (table[bucket] != null) {
                return false;
            }
        }
        return true;
    }

    private static Object[] sortedChain(Object head, long order) {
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
