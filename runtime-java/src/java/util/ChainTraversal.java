package java.util;

import dev.jriffle.runtime.collections.Order;

/** Walks a table of chains, copying one chain at a time. The table may change meanwhile. */
abstract class ChainTraversal extends Traversal {
    private final long order;
    private Object[] table;
    private int position;
    private Object[] chain = {};
    private int chainPosition;

    /**
     * The stock iterators of both tables that use this start at the last bucket.
     *
     * @param stockAscends true for their other walks, which start at the first; only a control follows them in that
     */
    ChainTraversal(int view, long order, boolean stockAscends) {
        super(view);
        this.order = stockAscends && order == Order.AS_STOCK ? order : Order.forDescendingTable(order);
    }

    final void begin(Object[] buckets) {
        table = buckets;
    }

    /** Returns null at the end. */
    final Object nextNode() {
        int mask = Order.mask(table.length);
        while (chainPosition == chain.length) {
            if (position > mask) {
                return null;
            }
            int bucket = Order.slot(order, position++, mask);
            Object head = bucket < table.length ? table[bucket] : null;
            if (head != null) {
                chain = Chains.sorted(head, order);
                chainPosition = 0;
            }
        }
        return chain[chainPosition++];
    }
}
