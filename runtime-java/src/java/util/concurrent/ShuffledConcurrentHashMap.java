package java.util.concurrent;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Order;
import dev.jriffle.runtime.collections.Orderings;
import dev.jriffle.runtime.collections.Origins;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap.BulkTask;
import java.util.concurrent.ConcurrentHashMap.Node;
import java.util.concurrent.ConcurrentHashMap.Traverser;
import java.util.concurrent.ConcurrentHashMap.TreeBin;

/**
 * Every walk of a ConcurrentHashMap reads its bins through one call, and only that call is changed.
 * The JDK's own code still splits the work and follows a resize.
 */
final class ShuffledConcurrentHashMap {
    private ShuffledConcurrentHashMap() {}

    static void created(ConcurrentHashMap<?, ?> map) {
        if (Origins.ofConcurrentMaps()) {
            ShuffledMapOrigin.add(map);
        }
    }

    static void traverserCreated(Traverser<?, ?> traverser, String api) {
        // The half that a spliterator splits off starts further in, and inherits its order.
        if (traverser.baseIndex == 0) {
            traverser.jriffle$order = choose(traverser.tab, api);
        }
    }

    static Traverser<?, ?> split(Traverser<?, ?> half, Traverser<?, ?> whole) {
        if (half != null) {
            half.jriffle$order = whole.jriffle$order;
        }
        return half;
    }

    static void taskCreated(BulkTask<?, ?, ?> task, BulkTask<?, ?, ?> parent, String api) {
        task.jriffle$order = parent != null ? parent.jriffle$order : choose(task.tab, api);
    }

    private static <K, V> long choose(Node<K, V>[] table, String api) {
        return table == null || !Choices.isOn() ? Order.STOCK : Choices.forChainedTable(api, new Keys<>(table), table.length);
    }

    /** A traverser does not know its map. */
    private static final class Keys<K, V> implements Orderings.Subject, Origins.Created {
        private final Node<K, V>[] table;

        Keys(Node<K, V>[] table) {
            this.table = table;
        }

        @Override
        public Throwable origin() {
            return ShuffledMapOrigin.of(table);
        }

        @Override
        public Object[] inOrder(long order) {
            Traverser<K, V> traverser = new Traverser<>(table, table.length, 0, table.length);
            traverser.jriffle$order = order;
            List<Object> keys = new ArrayList<>();
            for (Node<K, V> node = traverser.advance(); node != null; node = traverser.advance()) {
                keys.add(node.key);
            }
            return keys.toArray();
        }
    }

    /** A table that has grown since the walk began holds each old bin in several, {@code baseSize} apart. */
    static <K, V> Node<K, V> binAt(Node<K, V>[] table, int position, int baseSize, long order) {
        if (order == Order.STOCK) {
            return ConcurrentHashMap.tabAt(table, position);
        }
        int mask = baseSize - 1;
        Node<K, V> bin = ConcurrentHashMap.tabAt(table, (position & ~mask) | Order.slot(order, position & mask, mask));
        Node<K, V> head = bin instanceof TreeBin<?, ?> ? ((TreeBin<K, V>) bin).first : bin;
        Node<K, V> sorted = head == null || head.hash < 0 || head.next == null ? head : sortedCopy(head, order);
        // A control pays for the copy, but must see the changes that the stock walk sees.
        return order == Order.AS_STOCK ? bin : sorted;
    }

    /** A copy misses later changes to this one bin, which a weakly consistent walk may. */
    @SuppressWarnings("unchecked")
    private static <K, V> Node<K, V> sortedCopy(Node<K, V> head, long order) {
        Object[] nodes = new Object[4];
        long[] ranks = new long[nodes.length];
        int count = 0;
        for (Node<K, V> node = head; node != null; node = node.next) {
            if (count == nodes.length) {
                nodes = Arrays.copyOf(nodes, count * 2);
                ranks = Arrays.copyOf(ranks, count * 2);
            }
            ranks[count] = Order.chainRank(order, node.hash, count);
            nodes[count++] = node;
        }
        Arrays.sort(ranks, 0, count);
        Node<K, V> copy = null;
        while (count > 0) {
            Node<K, V> node = (Node<K, V>) nodes[Order.chainPosition(order, ranks[--count])];
            copy = new Node<>(node.hash, node.key, node.val, copy);
        }
        return copy;
    }
}
