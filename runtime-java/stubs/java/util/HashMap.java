package java.util;

public abstract class HashMap<K, V> extends AbstractMap<K, V> {
    Node<K, V>[] table;
    int size;
    int modCount;
    int threshold;
    public Object jriffle$origin;

    abstract V putVal(int hash, K key, V value, boolean onlyIfAbsent, boolean evict);
    abstract Node<K, V> removeNode(int hash, Object key, Object value, boolean matchValue, boolean movable);

    abstract static class Node<K, V> implements Map.Entry<K, V> {
        int hash;
        K key;
        V value;
        Node<K, V> next;
    }
}
