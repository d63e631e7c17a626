package java.util;

import dev.jriffle.runtime.Choices;
import dev.jriffle.runtime.Order;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** The traversal of a HashMap or HashSet, and the hooks that start one. */
final class ShuffledHashMap extends ChainTraversal {
    private final HashMap<Object, Object> map;
    private int expectedModCount;
    private HashMap.Node<Object, Object> upcoming;
    private HashMap.Node<Object, Object> current;

    private ShuffledHashMap(HashMap<Object, Object> map, int view, long order) {
        super(view, order);
        this.map = map;
    }

    private static long choose(HashMap<Object, Object> map, String api) {
        if (map instanceof LinkedHashMap<?, ?>) {
            return Order.STOCK;
        }
        return Choices.forTraversal(api, Choices.readsContent() ? summary(map.table, map.size) : 0);
    }

    private static long chooseNow(HashMap<Object, Object> map, String api) {
        return map.size < 2 ? Order.STOCK : choose(map, api);
    }

    static Iterator<Object> iterator(HashMap<Object, Object> map, int view, String api) {
        long order = chooseNow(map, api);
        return order == Order.STOCK ? null : new ShuffledHashMap(map, view, order).bound();
    }

    static Spliterator<Object> spliterator(HashMap<Object, Object> map, int view, String api) {
        long order = choose(map, api);
        return order == Order.STOCK ? null : new ShuffledHashMap(map, view, order).viewSpliterator(Spliterator.SIZED);
    }

    static boolean forEach(HashMap<Object, Object> map, int view, Consumer<Object> action, String api) {
        long order = chooseNow(map, api);
        return order != Order.STOCK && new ShuffledHashMap(map, view, order).forEach(action);
    }

    static boolean forEachMapping(HashMap<Object, Object> map, BiConsumer<Object, Object> action, String api) {
        long order = chooseNow(map, api);
        return order != Order.STOCK && new ShuffledHashMap(map, ENTRIES, order).forEachPair(action);
    }

    static boolean replaceValues(HashMap<Object, Object> map, BiFunction<Object, Object, Object> function, String api) {
        long order = chooseNow(map, api);
        return order != Order.STOCK && new ShuffledHashMap(map, ENTRIES, order).replaceAll(function);
    }

    static Object[] fill(HashMap<Object, Object> map, int view, Object[] target, String api) {
        long order = chooseNow(map, api);
        return order == Order.STOCK ? null : new ShuffledHashMap(map, view, order).toArray(target);
    }

    @Override
    int bind() {
        expectedModCount = map.modCount;
        begin(map.table);
        fetch();
        return map.size;
    }

    @SuppressWarnings("unchecked")
    private void fetch() {
        upcoming = (HashMap.Node<Object, Object>) nextNode();
    }

    @Override
    public boolean hasNext() {
        return upcoming != null;
    }

    /** Repeats the inherited method so that the hottest loop has calls, and a JIT profile, of its own. */
    @Override
    public Object next() {
        step();
        return view == KEYS ? current.key : view == VALUES ? current.value : current;
    }

    @Override
    void step() {
        checkUnchanged();
        if (upcoming == null) {
            throw new NoSuchElementException();
        }
        current = upcoming;
        fetch();
    }

    @Override
    public void remove() {
        if (current == null) {
            throw new IllegalStateException();
        }
        checkUnchanged();
        map.removeNode(current.hash, current.key, null, false, false);
        current = null;
        expectedModCount = map.modCount;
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
