package java.util;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Order;
import java.util.function.Consumer;

/**
 * The traversal of {@code Set.of} and {@code Map.of}, and the hooks that start one. The stock order
 * is salted from the clock, but the layout of the table is not.
 */
final class ShuffledImmutable extends SlotTraversal {
    private final int size;

    private ShuffledImmutable(Object[] table, int width, int size, long order) {
        super(width == 1 ? KEYS : ENTRIES, order, width);
        this.size = size;
        begin(table, table.length / width);
    }

    private static Traversal open(Object owner, Object[] table, int width, int size, String api) {
        long order = size < 2 ? Order.STOCK : Choices.forTraversal(api, owner, size);
        return order == Order.STOCK ? null : new ShuffledImmutable(table, width, size, order);
    }

    static Iterator<Object> setIterator(Set<Object> set, Object[] elements, int size, String api) {
        return open(set, elements, 1, size, api);
    }

    static Iterator<Object> mapIterator(ImmutableCollections.MapN<Object, Object> map, String api) {
        return open(map, map.table, 2, map.size, api);
    }

    private static Traversal openPair(Set<Object> set, Object first, Object second, String api) {
        return Choices.isOn() ? open(set, new Object[] {first, second}, 1, set.size(), api) : null;
    }

    static Iterator<Object> pairIterator(Set<Object> set, Object first, Object second, String api) {
        return openPair(set, first, second, api);
    }

    static boolean pairForEach(Set<Object> set, Object first, Object second, Consumer<Object> action, String api) {
        Traversal traversal = openPair(set, first, second, api);
        return traversal != null && traversal.forEach(action);
    }

    static Object[] pairToArray(Set<Object> set, Object first, Object second, String api) {
        return pairFill(set, first, second, new Object[0], api);
    }

    static Object[] pairFill(Set<Object> set, Object first, Object second, Object[] target, String api) {
        Traversal traversal = openPair(set, first, second, api);
        return traversal == null ? null : traversal.toArray(target);
    }

    @Override
    int bind() {
        return size;
    }

    @Override
    void checkUnchanged() {
        // It cannot change.
    }

    @Override
    Object key() {
        return slots[current];
    }

    @Override
    Map.Entry<Object, Object> entry() {
        return new KeyValueHolder<>(slots[current], slots[current + 1]);
    }
}
