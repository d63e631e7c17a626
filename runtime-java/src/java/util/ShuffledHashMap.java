package java.util;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Order;
import dev.jriffle.runtime.collections.Origins;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** The hooks that start a traversal of a HashMap or HashSet. */
final class ShuffledHashMap {
    private ShuffledHashMap() {}

    static void created(HashMap<Object, Object> map) {
        if (Origins.ofHashMaps() && map.jriffle$origin == null && !(map instanceof LinkedHashMap<?, ?>)) {
            map.jriffle$origin = Origins.here();
        }
    }

    private static long choose(HashMap<Object, Object> map, String api) {
        if (map instanceof LinkedHashMap<?, ?>) {
            return Order.STOCK;
        }
        return Choices.forChainedTable(api, map, Choices.drawsAnew() ? Chains.summary(map.table, map.size) : 0);
    }

    private static long chooseNow(HashMap<Object, Object> map, String api) {
        return map.size < 2 ? Order.STOCK : choose(map, api);
    }

    static Iterator<Object> iterator(HashMap<Object, Object> map, int view, String api) {
        // Tiny maps get this iterator too: with one class at a call site, the JIT need not allocate it.
        long order = map.size < 2 && Choices.isOn() ? Order.REVERSE : choose(map, api);
        return order == Order.STOCK ? null : new HashMapTraversal(map, view, order).bound();
    }

    static Spliterator<Object> spliterator(HashMap<Object, Object> map, int view, String api) {
        long order = choose(map, api);
        return order == Order.STOCK ? null : new HashMapTraversal(map, view, order).viewSpliterator(Spliterator.SIZED);
    }

    static boolean forEach(HashMap<Object, Object> map, int view, Consumer<Object> action, String api) {
        long order = chooseNow(map, api);
        return order != Order.STOCK && new HashMapTraversal(map, view, order).forEach(action);
    }

    static boolean forEachMapping(HashMap<Object, Object> map, BiConsumer<Object, Object> action, String api) {
        long order = chooseNow(map, api);
        return order != Order.STOCK && new HashMapTraversal(map, Traversal.ENTRIES, order).forEachPair(action);
    }

    static boolean replaceValues(HashMap<Object, Object> map, BiFunction<Object, Object, Object> function, String api) {
        long order = chooseNow(map, api);
        return order != Order.STOCK && new HashMapTraversal(map, Traversal.ENTRIES, order).replaceAll(function);
    }

    /** For a JDK whose {@code putAll} and copy constructors read another map's table directly. */
    @SuppressWarnings("unchecked")
    static boolean copy(HashMap<Object, Object> target, HashMap<Object, Object> source, boolean evict, String api) {
        long order = chooseNow(source, api);
        if (order == Order.STOCK) {
            return false;
        }
        for (Traversal entries = new HashMapTraversal(source, Traversal.ENTRIES, order).bound(); entries.hasNext(); ) {
            HashMap.Node<Object, Object> node = (HashMap.Node<Object, Object>) entries.next();
            target.putVal(node.hash, node.key, node.value, false, evict);
        }
        return true;
    }

    static Object[] fill(HashMap<Object, Object> map, int view, Object[] target, String api) {
        long order = chooseNow(map, api);
        return order == Order.STOCK ? null : new HashMapTraversal(map, view, order).toArray(target);
    }
}
