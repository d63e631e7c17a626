package java.util;

import dev.jriffle.runtime.Choices;
import dev.jriffle.runtime.Order;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Walks a HashMap. This is the runtime's hottest code, so its state is a few numbers: each reference
 * stored in a field would cost a barrier of the collector. Every method that sees {@code this} is
 * inlined, so that the JIT can keep the state in registers. JDK 8 ignores the annotations.
 */
final class HashMapTraversal extends Traversal {
    private static final int DEPTH_BITS = 4;
    private static final int DEPTH_MASK = (1 << DEPTH_BITS) - 1;
    private static final int LONGEST_PACKED_CHAIN = 7;

    private final HashMap<Object, Object> map;
    private final long order;
    private HashMap.Node<Object, Object>[] table;
    private int expectedModCount;
    private int remaining;
    private HashMap.Node<Object, Object> current;

    /** The first position of the block in hand. */
    private int position = -Order.BLOCK;
    /** The part of the order's row that is still to come in this block. */
    private int cursor;
    private int rowEnd;
    /** Turns an index from the row into a bucket of this block. */
    private int base;
    /**
     * A bit for each bucket from the cursor on that is in use. Only {@code full} needs it: in an order
     * that is new each time, the processor cannot predict which buckets are empty.
     */
    private long occupied;
    /** The nodes of this bucket that are still to come: one more than the depth of each, the next lowest. */
    private int depths;
    /** Nodes that had to be copied, and how many of them are still to come. */
    private Object[] copied;
    private int copiedLeft;

    HashMapTraversal(HashMap<Object, Object> map, int view, long order) {
        super(view);
        this.map = map;
        this.order = order;
    }

    @Override
    @ForceInline
    int bind() {
        expectedModCount = map.modCount;
        remaining = map.size;
        table = map.table;
        // A merge or compute of an existing key would now resize the table, and not count as a change.
        if (remaining > map.threshold) {
            copied = allNodes(table, order);
            copiedLeft = copied.length;
        }
        return remaining;
    }

    @Override
    public boolean hasNext() {
        return remaining > 0;
    }

    /** Repeats the inherited method so that the hottest loop has calls, and a JIT profile, of its own. */
    @Override
    @ForceInline
    public Object next() {
        step();
        return view == KEYS ? current.key : view == VALUES ? current.value : current;
    }

    @Override
    @ForceInline
    void step() {
        checkUnchanged();
        if (remaining <= 0) {
            throw new NoSuchElementException();
        }
        remaining--;
        current = (depths | copiedLeft) == 0 ? nextBucket() : nextInChain();
    }

    @ForceInline
    private HashMap.Node<Object, Object> nextBucket() {
        HashMap.Node<Object, Object> head;
        do {
            if (cursor == rowEnd) {
                int mask = table.length - 1;
                position = mask < Order.BLOCK && position < 0 ? 0 : nextUsedBlock(table, order, position);
                base = Order.blockStart(order, position, mask) | Order.flip(order, mask);
                cursor = Order.row(order, mask);
                rowEnd = cursor + Math.min(table.length, Order.BLOCK);
                if (Choices.drawsAnew()) {
                    occupied = occupancy(table, base, cursor, rowEnd);
                    rowEnd = cursor + Long.SIZE - Long.numberOfLeadingZeros(occupied | 1);
                }
            }
            if (occupied != 0) {
                int gap = Long.numberOfTrailingZeros(occupied);
                cursor += gap;
                occupied = occupied >>> gap >>> 1;
            }
            head = table[Order.inRow(cursor++) ^ base];
        } while (head == null);
        HashMap.Node<Object, Object> second = head.next;
        if (second == null) {
            return head;
        }
        if (second.next == null) {
            boolean swap = Order.chainRank(order, head.hash, 0) > Order.chainRank(order, second.hash, 1);
            depths = swap ? 1 : 2;
            return swap ? second : head;
        }
        depths = packedOrder(head, order);
        if (depths == 0) {
            copied = Chains.sorted(head, order);
            copiedLeft = copied.length;
        }
        return nextInChain();
    }

    @ForceInline
    private HashMap.Node<Object, Object> head() {
        return table[Order.inRow(cursor - 1) ^ base];
    }

    @SuppressWarnings("unchecked")
    @ForceInline
    private HashMap.Node<Object, Object> nextInChain() {
        if (depths == 0) {
            return (HashMap.Node<Object, Object>) copied[copied.length - copiedLeft--];
        }
        int depth = depths & DEPTH_MASK;
        depths >>>= DEPTH_BITS;
        return nodeAt(head(), depth);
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

    @DontInline
    private static long occupancy(Object[] table, int base, int rowStart, int rowEnd) {
        long bits = 0;
        for (int cursor = rowEnd - 1; cursor >= rowStart; cursor--) {
            bits = bits + bits + (table[(Order.inRow(cursor) ^ base) & (table.length - 1)] != null ? 1 : 0);
        }
        return bits;
    }

    /** The depths of a chain of three or more in the chosen order, or 0 if it is too long for that. */
    @DontInline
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
        if (current == null) {
            throw new IllegalStateException();
        }
        checkUnchanged();
        if (depths != 0) {
            // The removal will change the depths.
            copied = unpacked(head(), depths);
            copiedLeft = copied.length;
            depths = 0;
        }
        map.removeNode(current.hash, current.key, null, false, false);
        current = null;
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
        return current.key;
    }

    @Override
    Map.Entry<Object, Object> entry() {
        return current;
    }
}
