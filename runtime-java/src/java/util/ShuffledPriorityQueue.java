package java.util;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Heaps;
import dev.jriffle.runtime.collections.Order;
import java.util.function.Consumer;

/** The traversal of a PriorityQueue, and the hooks that start one. It agrees with {@link Heaps#arrange}. */
final class ShuffledPriorityQueue extends SlotTraversal {
    private final PriorityQueue<Object> queue;
    private int expectedModCount;

    private ShuffledPriorityQueue(PriorityQueue<Object> queue, long order) {
        super(KEYS, order, 1);
        this.queue = queue;
    }

    private static Traversal open(PriorityQueue<Object> queue, String api) {
        long order = Choices.forTraversal(api, queue, queue.size);
        return order == Order.STOCK ? null : new ShuffledPriorityQueue(queue, order);
    }

    static Iterator<Object> iterator(PriorityQueue<Object> queue, String api) {
        Traversal traversal = queue.size < 2 ? null : open(queue, api);
        return traversal == null ? null : traversal.bound();
    }

    static Spliterator<Object> spliterator(PriorityQueue<Object> queue, String api) {
        Traversal traversal = open(queue, api);
        return traversal == null ? null : traversal.spliterator(Spliterator.SIZED | Spliterator.SUBSIZED | Spliterator.NONNULL);
    }

    static boolean forEach(PriorityQueue<Object> queue, Consumer<Object> action, String api) {
        Traversal traversal = queue.size < 2 ? null : open(queue, api);
        return traversal != null && traversal.forEach(action);
    }

    @Override
    int bind() {
        expectedModCount = queue.modCount;
        begin(queue.queue, queue.size);
        return queue.size;
    }

    @Override
    public void remove() {
        checkUnchanged();
        if (current < 0) {
            throw new IllegalStateException();
        }
        detachFrom(queue.queue);
        queue.removeAt(indexOf(slots[current]));
        expectedModCount = queue.modCount;
        current = -1;
    }

    /** Most elements are still where they were when the walk began. */
    private int indexOf(Object element) {
        if (queue.queue[current] == element) {
            return current;
        }
        for (int index = 0; index < queue.size; index++) {
            if (queue.queue[index] == element) {
                return index;
            }
        }
        throw new ConcurrentModificationException();
    }

    @Override
    void checkUnchanged() {
        if (queue.modCount != expectedModCount) {
            throw new ConcurrentModificationException();
        }
    }

    @Override
    Object key() {
        return slots[current];
    }

    @Override
    Map.Entry<Object, Object> entry() {
        throw new AssertionError("a queue has no entries");
    }
}
