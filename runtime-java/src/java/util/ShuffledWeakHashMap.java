package java.util;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Order;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** The traversal of a WeakHashMap, and the hooks that start one. It keeps two keys alive at most. */
final class ShuffledWeakHashMap extends ChainTraversal {
    private final WeakHashMap<Object, Object> map;
    private int expectedModCount;
    private WeakHashMap.Entry<Object, Object> upcoming;
    private WeakHashMap.Entry<Object, Object> current;
    private Object upcomingKey;
    private Object currentKey;

    private ShuffledWeakHashMap(WeakHashMap<Object, Object> map, int view, long order, boolean isIterator) {
        super(view, order, !isIterator);
        this.map = map;
    }

    private static Traversal open(WeakHashMap<Object, Object> map, int view, boolean isIterator, String api) {
        // The size depends on when the collector ran, so it is no part of the choice.
        long order = Choices.forChainedTable(api, map, 0);
        return order == Order.STOCK ? null : new ShuffledWeakHashMap(map, view, order, isIterator);
    }

    static Iterator<Object> iterator(WeakHashMap<Object, Object> map, int view, String api) {
        Traversal traversal = open(map, view, true, api);
        return traversal == null ? null : traversal.bound();
    }

    static Spliterator<Object> spliterator(WeakHashMap<Object, Object> map, int view, String api) {
        Traversal traversal = open(map, view, false, api);
        return traversal == null ? null : traversal.viewSpliterator(0);
    }

    static boolean forEachMapping(WeakHashMap<Object, Object> map, BiConsumer<Object, Object> action, String api) {
        Traversal traversal = open(map, ENTRIES, false, api);
        return traversal != null && traversal.forEachPair(action);
    }

    static boolean replaceValues(WeakHashMap<Object, Object> map, BiFunction<Object, Object, Object> function, String api) {
        Traversal traversal = open(map, ENTRIES, false, api);
        return traversal != null && traversal.replaceAll(function);
    }

    @Override
    int bind() {
        expectedModCount = map.modCount;
        begin(map.getTable());
        return map.size;
    }

    @Override
    @SuppressWarnings("unchecked")
    public boolean hasNext() {
        while (upcomingKey == null) {
            upcoming = (WeakHashMap.Entry<Object, Object>) nextNode();
            if (upcoming == null) {
                currentKey = null;
                return false;
            }
            upcomingKey = upcoming.get();
        }
        return true;
    }

    @Override
    void step() {
        checkUnchanged();
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        current = upcoming;
        currentKey = upcomingKey;
        upcomingKey = null;
    }

    @Override
    public void remove() {
        if (current == null) {
            throw new IllegalStateException();
        }
        checkUnchanged();
        Object key = current.get();
        if (key != null) {
            map.remove(WeakHashMap.unmaskNull(key));
        }
        expectedModCount = map.modCount;
        current = null;
        currentKey = null;
    }

    @Override
    void checkUnchanged() {
        if (map.modCount != expectedModCount) {
            throw new ConcurrentModificationException();
        }
    }

    @Override
    Object key() {
        return WeakHashMap.unmaskNull(currentKey);
    }

    @Override
    Map.Entry<Object, Object> entry() {
        return current;
    }
}
