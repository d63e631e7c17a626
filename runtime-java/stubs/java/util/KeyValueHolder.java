package java.util;

final class KeyValueHolder<K, V> implements Map.Entry<K, V> {
    KeyValueHolder(K key, V value) {}

    @Override public native K getKey();
    @Override public native V getValue();
    @Override public native V setValue(V value);
}
