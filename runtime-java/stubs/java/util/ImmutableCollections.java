package java.util;

abstract class ImmutableCollections {
    abstract static class MapN<K, V> {
        Object[] table;
        int size;
    }
}
