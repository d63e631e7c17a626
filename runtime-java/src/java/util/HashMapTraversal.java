package java.util;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Order;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Walks a HashMap. This is the runtime's hottest code, so a step changes only numbers: each reference
 * stored in a field would cost a barrier of the collector. All that is rare is kept out of the caller's loop.
 * One more field would make it over 80 bytes, which JDK 8 is much slower to clear. That JDK ignores the annotations.
 */
final class HashMapTraversal extends Traversal {
    private static final int DEPTH_BITS = 4;
    private static final int DEPTH_MASK = (1 << DEPTH_BITS) - 1;
    private static final int LONGEST_PACKED_CHAIN = 7;
    /** In place of a depth: the node is one of {@link #copied}. */
    private static final int COPIED = DEPTH_MASK;

    private final HashMap<Object, Object> map;
    private final long order;
    private HashMap.Node<Object, Object>[] table;
    private int expectedModCount;
    private int remaining;

    /** The first position of the block in hand. */
    private int position = -Order.BLOCK;
    /** Turns an index from the row into a bucket of this block. */
    private int base;
    /** The stretch of the row that is still to be scanned: the rest of it, or in {@code full} one bucket. */
    private int cursor;
    private int stretchEnd;
    /**
     * A bit for each bucket after the stretch that is in use. Only {@code full} needs it:
     * in an order that is new each time, the processor cannot predict which buckets are empty.
     */
    private long occupied;
    /**
     * The depths of this bucket's nodes, counted from 1. The lowest digit is for the current node, or 0 if
     * there is none, and the others are for those still to come.
     */
    private int depths;
    /** Nodes that had to be copied, and how many of them are still to come. */
    private Object[] copied;
    private int copiedLeft;
    /** Only {@link #step} sets it. */
    private HashMap.Node<Object, Object> stepped;

    HashMapTraversal(HashMap<Object, Object> map, int view, long order) {
        super(view);
        this.map = map;
        this.order = order;
    }

    @Override
    int bind() {
        expectedModCount = map.modCount;
        remaining = map.size;
        table = map.table;
        // A merge or compute of an existing key would now resize the table, and not count as a change.
        if (remaining > map.threshold) {
            continueWith(allNodes(table, order));
        }
        return remaining;
    }

    @Override
    public boolean hasNext() {
        return remaining > 0;
    }

    @Override
    @ForceInline
    public Object next() {
        HashMap.Node<Object, Object> node = nextNode();
        return view == ENTRIES ? node : view == KEYS ? node.key : node.value;
    }

    @Override
    void step() {
        stepped = nextNode();
    }

    @ForceInline
    private HashMap.Node<Object, Object> nextNode() {
        checkUnchanged();
        if (remaining <= 0) {
            throw new NoSuchElementException();
        }
        remaining--;
        return depths <= DEPTH_MASK ? nextBucket() : nextInChain();
    }

    @ForceInline
    private HashMap.Node<Object, Object> nextBucket() {
        HashMap.Node<Object, Object> head = nextHead();
        HashMap.Node<Object, Object> second = head.next;
        if (second == null) {
            depths = 1;
            return head;
        }
        if (second.next != null) {
            return enterLongChain(head);
        }
        boolean swap = Order.swapsPair(order, head.hash, second.hash);
        depths = swap ? 1 << DEPTH_BITS | 2 : 2 << DEPTH_BITS | 1;
        return swap ? second : head;
    }

    @ForceInline
    private HashMap.Node<Object, Object> nextHead() {
        HashMap.Node<Object, Object>[] buckets = table;
        int at = cursor;
        int end = stretchEnd;
        int bits = base;
        HashMap.Node<Object, Object> head;
        do {
            if (at == end) {
                at = nextStretch();
                end = stretchEnd;
                bits = base;
            }
            head = buckets[Order.inRow(at++) ^ bits];
        } while (head == null);
        cursor = at;
        return head;
    }

    /** Returns its start. */
    @ForceInline
    private int nextStretch() {
        int start = occupied == 0 ? enterNextBlock() : stretchEnd;
        if (occupied != 0) {
            int gap = Long.numberOfTrailingZeros(occupied);
            occupied = occupied >>> gap >>> 1;
            start += gap;
            stretchEnd = start + 1;
        }
        return start;
    }

    /** Returns the start of the block's row. */
    @DontInline
    private int enterNextBlock() {
        int mask = table.length - 1;
        position = mask < Order.BLOCK && position < 0 ? 0 : nextUsedBlock(table, order, position);
        base = Order.blockStart(order, position, mask) | Order.flip(order, mask);
        int rowStart = Order.row(order, mask);
        stretchEnd = rowStart + Math.min(table.length, Order.BLOCK);
        if (Choices.drawsAnew()) {
            occupied = occupancy(table, base, rowStart);
        }
        return rowStart;
    }

    @ForceInline
    private HashMap.Node<Object, Object> head() {
        return table[Order.inRow(cursor - 1) ^ base];
    }

    @DontInline
    private HashMap.Node<Object, Object> enterLongChain(HashMap.Node<Object, Object> head) {
        depths = packedOrder(head, order);
        if (depths != 0) {
            return nodeAt(head, depths & DEPTH_MASK);
        }
        continueWith(Chains.sorted(head, order));
        return nextCopied();
    }

    @ForceInline
    private HashMap.Node<Object, Object> nextInChain() {
        depths >>>= DEPTH_BITS;
        return depths == COPIED ? nextCopied() : nodeAt(head(), depths & DEPTH_MASK);
    }

    private void continueWith(Object[] nodes) {
        copied = nodes;
        copiedLeft = nodes.length;
        depths = copiedLeft == 0 ? 0 : COPIED << DEPTH_BITS;
    }

    private HashMap.Node<Object, Object> nextCopied() {
        depths = --copiedLeft == 0 ? COPIED : COPIED << DEPTH_BITS | COPIED;
        return currentCopied();
    }

    @SuppressWarnings("unchecked")
    private HashMap.Node<Object, Object> currentCopied() {
        return (HashMap.Node<Object, Object>) copied[copied.length - copiedLeft - 1];
    }

    /** Only another thread, changing the map without a lock, can make a node go missing. */
    private static HashMap.Node<Object, Object> nodeAt(HashMap.Node<Object, Object> head, int depth) {
        for (HashMap.Node<Object, Object> node = head; node != null; node = node.next) {
            if (--depth == 0) {
                return node;
            }
        }
        throw new ConcurrentModificationException();
    }

    @DontInline
    private static int nextUsedBlock(Object[] table, long order, int after) {
        for (int position = after + Order.BLOCK; position < table.length; position += Order.BLOCK) {
            int start = Order.blockStart(order, position, table.length - 1);
            int end = Math.min(table.length, start + Order.BLOCK);
            for (int bucket = start; bucket < end; bucket++) {
                if (table[bucket] != null) {
                    return position;
                }
            }
        }
        throw new ConcurrentModificationException();
    }

    private static long occupancy(Object[] table, int base, int rowStart) {
        long places = 0;
        int size = Math.min(table.length, Order.BLOCK);
        for (int place = size - 1; place >= 0; place--) {
            places = places + places + (table[(Order.inRow(rowStart + place) ^ base) & (table.length - 1)] != null ? 1 : 0);
        }
        return places;
    }

    /** The depths of a chain of three or more in the chosen order, or 0 if it is too long for that. */
    private static int packedOrder(HashMap.Node<Object, Object> head, long order) {
        HashMap.Node<Object, Object> third = nodeAt(head, 3);
        if (third.next == null) {
            long one = Order.chainRank(order, head.hash, 0);
            long two = Order.chainRank(order, nodeAt(head, 2).hash, 1);
            long three = Order.chainRank(order, third.hash, 2);
            return 1 << DEPTH_BITS * (below(two, one) + below(three, one))
                    | 2 << DEPTH_BITS * (below(one, two) + below(three, two))
                    | 3 << DEPTH_BITS * (below(one, three) + below(two, three));
        }
        int packed = 0;
        int depth = 0;
        for (HashMap.Node<Object, Object> node = head; node != null; node = node.next) {
            long rank = Order.chainRank(order, node.hash, depth);
            int place = 0;
            int otherDepth = 0;
            for (HashMap.Node<Object, Object> other = head; other != null; other = other.next) {
                if (otherDepth == LONGEST_PACKED_CHAIN) {
                    return 0;
                }
                place += below(Order.chainRank(order, other.hash, otherDepth++), rank);
            }
            packed |= ++depth << place * DEPTH_BITS;
        }
        return packed;
    }

    /** 1 if {@code rank} is the lower, without a branch. Ranks are never negative. */
    private static int below(long rank, long other) {
        return (int) (rank - other >>> 63);
    }

    private static Object[] allNodes(Object[] table, long order) {
        List<Object> nodes = new ArrayList<>();
        for (int position = 0; position < table.length; position++) {
            Collections.addAll(nodes, Chains.sorted(table[Order.slot(order, position, table.length - 1)], order));
        }
        return nodes.toArray();
    }

    @Override
    public void remove() {
        int depth = depths & DEPTH_MASK;
        if (depth == 0) {
            throw new IllegalStateException();
        }
        checkUnchanged();
        HashMap.Node<Object, Object> current = depth == COPIED ? currentCopied() : nodeAt(head(), depth);
        depths -= depth;
        if (depth != COPIED && depths != 0) {
            // The removal will change the depths.
            continueWith(unpacked(head(), depths >>> DEPTH_BITS));
        }
        map.removeNode(current.hash, current.key, null, false, false);
        expectedModCount = map.modCount;
    }

    private static Object[] unpacked(HashMap.Node<Object, Object> head, int depths) {
        List<Object> nodes = new ArrayList<>(LONGEST_PACKED_CHAIN);
        for (int rest = depths; rest != 0; rest >>>= DEPTH_BITS) {
            nodes.add(nodeAt(head, rest & DEPTH_MASK));
        }
        return nodes.toArray();
    }

    @Override
    void checkUnchanged() {
        if (map.modCount != expectedModCount) {
            throw new ConcurrentModificationException();
        }
    }

    @Override
    Object key() {
        return stepped.key;
    }

    @Override
    Map.Entry<Object, Object> entry() {
        return stepped;
    }
}
