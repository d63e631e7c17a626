package java.util.concurrent;

public abstract class ConcurrentHashMap<K, V> {
    Node<K, V>[] table;

    static native <K, V> Node<K, V> tabAt(Node<K, V>[] table, int index);

    static class Node<K, V> {
        int hash;
        K key;
        V val;
        Node<K, V> next;

        Node(int hash, K key, V val, Node<K, V> next) {}
    }

    abstract static class TreeNode<K, V> extends Node<K, V> {
        TreeNode() { super(0, null, null, null); }
    }

    abstract static class TreeBin<K, V> extends Node<K, V> {
        TreeNode<K, V> first;

        TreeBin() { super(0, null, null, null); }
    }

    static class Traverser<K, V> {
        Node<K, V>[] tab;
        int baseIndex;
        long jriffle$order;

        Traverser(Node<K, V>[] table, int size, int index, int limit) {}

        native Node<K, V> advance();
    }

    abstract static class BulkTask<K, V, R> {
        Node<K, V>[] tab;
        long jriffle$order;
    }
}
