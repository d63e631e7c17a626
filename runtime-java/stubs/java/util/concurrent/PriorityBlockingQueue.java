package java.util.concurrent;

public abstract class PriorityBlockingQueue<E> extends java.util.AbstractQueue<E> {
    Object[] queue;
    int size;
    java.util.concurrent.locks.ReentrantLock lock;

    abstract boolean bulkRemove(java.util.function.Predicate<? super E> filter);
}
