package java.util;

public abstract class PriorityQueue<E> extends AbstractQueue<E> {
    Object[] queue;
    int size;
    int modCount;

    public abstract Comparator<? super E> comparator();
    abstract E removeAt(int index);
    abstract boolean bulkRemove(java.util.function.Predicate<? super E> filter);
}
