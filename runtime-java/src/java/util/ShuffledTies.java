package java.util;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Results;

/** Lets another of a PriorityQueue's least elements be its head. */
final class ShuffledTies {
    /** Bounds the comparisons for one head. */
    private static final int CANDIDATES = 8;

    private ShuffledTies() {}

    /** Runs after each change, so that {@code peek} stays a read and agrees with {@code poll}. */
    static void chooseHead(PriorityQueue<Object> queue, String api) {
        if (queue.size < 2 || !Choices.isOptedIn(api)) {
            return;
        }
        Object[] heap = queue.queue;
        int[] slots = new int[CANDIDATES];
        Object[] tied = new Object[CANDIDATES];
        tied[0] = heap[0];
        int count = 1;
        // An element that ties with the head has a parent that does.
        for (int parent = 0; parent < count; parent++) {
            int left = 2 * slots[parent] + 1;
            for (int child = left; child <= left + 1 && child < queue.size && count < CANDIDATES; child++) {
                if (compare(queue.comparator(), heap[0], heap[child]) == 0) {
                    slots[count] = child;
                    tied[count++] = heap[child];
                }
            }
        }
        Object head = Results.swapping(Arrays.copyOf(tied, count), api)[0];
        int chosen = 0;
        while (tied[chosen] != head) {
            chosen++;
        }
        heap[slots[chosen]] = heap[0];
        heap[0] = head;
    }

    @SuppressWarnings("unchecked")
    private static int compare(Comparator<Object> comparator, Object one, Object other) {
        return comparator == null ? ((Comparable<Object>) one).compareTo(other) : comparator.compare(one, other);
    }
}
