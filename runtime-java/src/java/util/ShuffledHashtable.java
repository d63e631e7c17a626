package java.util;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Order;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** The traversal of a Hashtable, and the hooks that start one. As an enumeration it never fails fast. */
final class ShuffledHashtable extends ChainTraversal implements Enumeration<Object> {
    private static final int ENUMERATION = 0;
    private static final int ITERATOR = 1;
    private static final int BULK = 2;

    private final Hashtable<Object, Object> map;
    private final boolean isIterator;
    private int expectedModCount;
    private Hashtable.Entry<Object, Object> upcoming;
    private Hashtable.Entry<Object, Object> current;

    private ShuffledHashtable(Hashtable<Object, Object> map, int view, long order, int way) {
        super(view, order, way == BULK);
        this.map = map;
        isIterator = way != ENUMERATION;
    }

    private static ShuffledHashtable open(Hashtable<Object, Object> map, int view, int way, String api) {
        if (map.count < 2) {
            return null;
        }
        long order = Choices.forChainedTable(api, map, Choices.drawsAnew() ? Chains.summary(map.table, map.count) : 0);
        return order == Order.STOCK ? null : new ShuffledHashtable(map, view, order, way);
    }

    static Iterator<Object> iterator(Hashtable<Object, Object> map, int view, String api) {
        Traversal traversal = open(map, view, ITERATOR, api);
        return traversal == null ? null : traversal.bound();
    }

    static Enumeration<Object> enumeration(Hashtable<Object, Object> map, int view, String api) {
        ShuffledHashtable traversal = open(map, view, ENUMERATION, api);
        if (traversal != null) {
            traversal.bind();
        }
        return traversal;
    }

    static boolean forEachMapping(Hashtable<Object, Object> map, BiConsumer<Object, Object> action, String api) {
        Traversal traversal = open(map, ENTRIES, BULK, api);
        return traversal != null && traversal.forEachPair(action);
    }

    static boolean replaceValues(Hashtable<Object, Object> map, BiFunction<Object, Object, Object> function, String api) {
        Traversal traversal = open(map, ENTRIES, BULK, api);
        return traversal != null && traversal.replaceAll(function);
    }

    @Override
    int bind() {
        expectedModCount = map.modCount;
        begin(map.table);
        return map.count;
    }

    @Override
    @SuppressWarnings("unchecked")
    public boolean hasNext() {
        if (upcoming == null) {
            // Hashtable clears the value of an entry that it removes.
            do {
                upcoming = (Hashtable.Entry<Object, Object>) nextNode();
            } while (upcoming != null && upcoming.value == null);
        }
        return upcoming != null;
    }

    @Override
    public boolean hasMoreElements() {
        return hasNext();
    }

    @Override
    public Object nextElement() {
        return next();
    }

    @Override
    void step() {
        checkUnchanged();
        if (!hasNext()) {
            throw new NoSuchElementException("Hashtable Enumerator");
        }
        current = upcoming;
        upcoming = null;
    }

    @Override
    public void remove() {
        if (!isIterator) {
            throw new UnsupportedOperationException();
        }
        if (current == null) {
            throw new IllegalStateException("Hashtable Enumerator");
        }
        checkUnchanged();
        synchronized (map) {
            unlink(current);
            expectedModCount = ++map.modCount;
            map.count--;
        }
        current = null;
    }

    /** {@code Hashtable.remove} would call the key's {@code hashCode}, and a subclass's override. */
    @SuppressWarnings("unchecked")
    private void unlink(Hashtable.Entry<Object, Object> entry) {
        int bucket = (entry.hash & Integer.MAX_VALUE) % map.table.length;
        Hashtable.Entry<Object, Object> before = (Hashtable.Entry<Object, Object>) map.table[bucket];
        if (before == entry) {
            map.table[bucket] = entry.next;
            return;
        }
        while (before != null && before.next != entry) {
            before = before.next;
        }
        if (before == null) {
            throw new ConcurrentModificationException();
        }
        before.next = entry.next;
    }

    @Override
    void checkUnchanged() {
        if (isIterator && map.modCount != expectedModCount) {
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
