package dev.jriffle.reduce;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Tells {@link DeltaDebug} how to evaluate a list and, if single items will not do, how to chunk it. */
@FunctionalInterface
public interface TestHarness<T> {
    /** Evaluates some of the input's items, in their order. The list is the harness's to keep or change. */
    Outcome run(List<T> candidate);

    /**
     * Cuts {@code items} into chunks that are each kept or dropped whole. In order, they must hold every item once.
     *
     * <p>It is called on the input, and then on each surviving chunk of several items. Return such a chunk
     * uncut to keep it together. By default each item is a chunk.
     */
    default List<List<T>> split(List<T> items) {
        List<List<T>> chunks = new ArrayList<>();
        for (T item : items) {
            chunks.add(Collections.singletonList(item));
        }
        return chunks;
    }
}
