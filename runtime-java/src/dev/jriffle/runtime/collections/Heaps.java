package dev.jriffle.runtime.collections;

import java.util.Arrays;
import java.util.Collection;
import java.util.PriorityQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.Predicate;

/** Hooks that the array-backed priority queues share. */
public final class Heaps {
    private Heaps() {}

    /** For {@code toArray}. A queue holds no null, so the first null ends its elements. */
    public static Object[] arrange(Object[] result, String api) {
        int size = 0;
        while (size < result.length && result[size] != null) {
            size++;
        }
        if (size > 1 && Choices.isOn()) {
            ArrayChoice choice = new ArrayChoice(Arrays.copyOf(result, size), ArrayChoice.BY_POSITION);
            System.arraycopy(Choices.forResult(api, choice, size), 0, result, 0, size);
        }
        return result;
    }

    public static Object[] arrangedCopy(Object[] heap, int size, String api) {
        return arrange(Arrays.copyOf(heap, size), api);
    }

    /** For a {@code toString} that reads the heap directly. */
    public static String print(Collection<?> queue) {
        if (!Choices.isOn()) {
            return null;
        }
        Object[] elements = queue.toArray();
        for (int i = 0; i < elements.length; i++) {
            elements[i] = elements[i] == queue ? "(this Collection)" : elements[i];
        }
        return Arrays.toString(elements);
    }

    /** The copy constructors trust the array of another queue to be a heap. */
    public static Object[] toArrayForCopy(Collection<?> source) {
        if (source.getClass() != PriorityQueue.class && source.getClass() != PriorityBlockingQueue.class) {
            return source.toArray();
        }
        Choices.pause();
        try {
            return source.toArray();
        } finally {
            Choices.resume();
        }
    }

    /**
     * The answers of a filter that was asked in the chosen order. The stock {@code bulkRemove} then
     * takes them in heap order, one call for each element.
     */
    public static final class Verdicts implements Predicate<Object> {
        private final boolean[] doomed;
        private int asked;

        public Verdicts(Object[] heap, int size, long order, Predicate<Object> filter) {
            Object[] elements = Arrays.copyOf(heap, size);
            doomed = new boolean[size];
            int mask = Order.mask(size);
            for (int position = 0; position <= mask; position++) {
                int slot = Order.slot(order, position, mask);
                if (slot < size) {
                    doomed[slot] = filter.test(elements[slot]);
                }
            }
        }

        @Override
        public boolean test(Object element) {
            return asked < doomed.length && doomed[asked++];
        }
    }
}
