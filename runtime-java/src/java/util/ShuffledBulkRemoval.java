package java.util;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Heaps;
import dev.jriffle.runtime.collections.Order;
import java.util.function.Predicate;

/** {@code PriorityQueue.removeIf} and its kin, which stopped using the iterator after JDK 8. */
final class ShuffledBulkRemoval {
    private ShuffledBulkRemoval() {}

    static Boolean remove(PriorityQueue<Object> queue, Predicate<Object> filter, String api) {
        long order = queue.size < 2 || filter instanceof Heaps.Verdicts ? Order.STOCK : Choices.forTraversal(api, queue, queue.size);
        if (order == Order.STOCK) {
            return null;
        }
        int modCount = queue.modCount;
        Heaps.Verdicts verdicts = new Heaps.Verdicts(queue.queue, queue.size, order, filter);
        if (queue.modCount != modCount) {
            throw new ConcurrentModificationException();
        }
        return queue.bulkRemove(verdicts);
    }
}
