package java.util;

public abstract class Hashtable<K, V> extends Dictionary<K, V> implements Map<K, V> {
    Entry<?, ?>[] table;
    int count;
    int modCount;

    abstract static class Entry<K, V> implements Map.Entry<K, V> {
        int hash;
        K key;
        V value;
        Entry<K, V> next;
    }
}
