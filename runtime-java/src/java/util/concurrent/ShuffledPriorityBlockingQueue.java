package java.util.concurrent;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Heaps;
import dev.jriffle.runtime.collections.Order;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The walks of a PriorityBlockingQueue that do not go through {@code toArray}. Each holds its lock. */
final class ShuffledPriorityBlockingQueue {
    private ShuffledPriorityBlockingQueue() {}

    static boolean forEach(PriorityBlockingQueue<Object> queue, Consumer<Object> action, String api) {
        if (!Choices.isOn()) {
            return false;
        }
        Objects.requireNonNull(action);
        queue.lock.lock();
        try {
            for (Object element : Heaps.arrangedCopy(queue.queue, queue.size, api)) {
                action.accept(element);
            }
            return true;
        } finally {
            queue.lock.unlock();
        }
    }

    static Boolean bulkRemove(PriorityBlockingQueue<Object> queue, Predicate<Object> filter, String api) {
        if (!Choices.isOn() || filter instanceof Heaps.Verdicts) {
            return null;
        }
        queue.lock.lock();
        try {
            long order = queue.size < 2 ? Order.STOCK : Choices.forTraversal(api, queue, queue.size);
            if (order == Order.STOCK) {
                return null;
            }
            return queue.bulkRemove(new Heaps.Verdicts(queue.queue, queue.size, order, filter));
        } finally {
            queue.lock.unlock();
        }
    }
}
