package java.util;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Order;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** The traversal of an IdentityHashMap, and the hooks that start one. */
final class ShuffledIdentityHashMap extends SlotTraversal {
    private final IdentityHashMap<Object, Object> map;
    /** The stock {@code toArray} and spliterator give entries that cannot be written to. */
    private final boolean copiesEntries;
    private int expectedModCount;
    private LiveEntry currentEntry;

    private ShuffledIdentityHashMap(IdentityHashMap<Object, Object> map, int view, long order, boolean copiesEntries) {
        super(view, order, 2);
        this.map = map;
        this.copiesEntries = copiesEntries;
    }

    private static Traversal open(IdentityHashMap<Object, Object> map, int view, boolean copiesEntries, String api) {
        long order = Choices.forTraversal(api, map, map.size);
        return order == Order.STOCK ? null : new ShuffledIdentityHashMap(map, view, order, copiesEntries);
    }

    static Iterator<Object> iterator(IdentityHashMap<Object, Object> map, int view, String api) {
        Traversal traversal = map.size < 2 ? null : open(map, view, false, api);
        return traversal == null ? null : traversal.bound();
    }

    static Spliterator<Object> spliterator(IdentityHashMap<Object, Object> map, int view, String api) {
        Traversal traversal = open(map, view, true, api);
        return traversal == null ? null : traversal.viewSpliterator(Spliterator.SIZED);
    }

    static Object[] fill(IdentityHashMap<Object, Object> map, int view, Object[] target, String api) {
        Traversal traversal = map.size < 2 ? null : open(map, view, true, api);
        return traversal == null ? null : traversal.toArray(target);
    }

    static boolean forEachMapping(IdentityHashMap<Object, Object> map, BiConsumer<Object, Object> action, String api) {
        Traversal traversal = map.size < 2 ? null : open(map, ENTRIES, false, api);
        return traversal != null && traversal.forEachPair(action);
    }

    static boolean replaceValues(IdentityHashMap<Object, Object> map, BiFunction<Object, Object, Object> function, String api) {
        Traversal traversal = map.size < 2 ? null : open(map, ENTRIES, false, api);
        return traversal != null && traversal.replaceAll(function);
    }

    @Override
    int bind() {
        expectedModCount = map.modCount;
        begin(map.table, map.table.length / 2);
        return map.size;
    }

    @Override
    public void remove() {
        if (current < 0) {
            throw new IllegalStateException();
        }
        checkUnchanged();
        detachFrom(map.table);
        map.removeMapping(key(), value());
        expectedModCount = map.modCount;
        if (currentEntry != null && currentEntry.maskedKey == slots[current]) {
            currentEntry.removed = true;
        }
        current = -1;
    }

    @Override
    void checkUnchanged() {
        if (map.modCount != expectedModCount) {
            throw new ConcurrentModificationException();
        }
    }

    @Override
    Object key() {
        return IdentityHashMap.unmaskNull(slots[current]);
    }

    @Override
    Object value() {
        return valueOf(slots[current], slots[current + 1]);
    }

    @Override
    Map.Entry<Object, Object> entry() {
        if (copiesEntries) {
            return new AbstractMap.SimpleEntry<>(key(), value());
        }
        currentEntry = new LiveEntry(slots[current], value());
        return currentEntry;
    }

    /** The key's index in the map as it is now, or -1. */
    private int indexOf(Object maskedKey) {
        Object[] table = map.table;
        int index = IdentityHashMap.hash(maskedKey, table.length);
        while (table[index] != maskedKey) {
            if (table[index] == null) {
                return -1;
            }
            index = (index + 2) % table.length;
        }
        return index;
    }

    private Object valueOf(Object maskedKey, Object lastKnown) {
        int index = indexOf(maskedKey);
        return index < 0 ? lastKnown : map.table[index + 1];
    }

    private final class LiveEntry implements Map.Entry<Object, Object> {
        final Object maskedKey;
        boolean removed;
        private Object lastKnown;

        LiveEntry(Object maskedKey, Object value) {
            this.maskedKey = maskedKey;
            lastKnown = value;
        }

        private void checkPresent() {
            if (removed) {
                throw new IllegalStateException("Entry was removed");
            }
        }

        @Override
        public Object getKey() {
            checkPresent();
            return IdentityHashMap.unmaskNull(maskedKey);
        }

        @Override
        public Object getValue() {
            checkPresent();
            return valueOf(maskedKey, lastKnown);
        }

        @Override
        public Object setValue(Object value) {
            Object old = getValue();
            int index = indexOf(maskedKey);
            if (index >= 0) {
                map.table[index + 1] = value;
            }
            lastKnown = value;
            return old;
        }

        @Override
        public boolean equals(Object other) {
            if (removed || !(other instanceof Map.Entry<?, ?>)) {
                return other == this;
            }
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) other;
            return entry.getKey() == getKey() && entry.getValue() == getValue();
        }

        @Override
        public int hashCode() {
            return removed ? super.hashCode() : System.identityHashCode(getKey()) ^ System.identityHashCode(getValue());
        }

        @Override
        public String toString() {
            return removed ? super.toString() : getKey() + "=" + getValue();
        }
    }
}
