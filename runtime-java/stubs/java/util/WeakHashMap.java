package java.util;

public abstract class WeakHashMap<K, V> extends AbstractMap<K, V> {
    int size;
    int modCount;

    static native Object unmaskNull(Object key);
    abstract Entry<K, V>[] getTable();

    abstract static class Entry<K, V> implements Map.Entry<K, V> {
        int hash;
        Entry<K, V> next;

        public abstract Object get();
    }
}
