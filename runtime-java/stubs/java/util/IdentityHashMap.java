package java.util;

public abstract class IdentityHashMap<K, V> extends AbstractMap<K, V> {
    Object[] table;
    int size;
    int modCount;

    static native Object unmaskNull(Object key);
    static native int hash(Object key, int length);
    abstract boolean removeMapping(Object key, Object value);
}
