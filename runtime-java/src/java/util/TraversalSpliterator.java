package java.util;

import java.util.function.Consumer;

/** Splits by copying out the first half, so the halves cannot overlap. */
final class TraversalSpliterator implements Spliterator<Object> {
    private static final int UNBOUND = -1;

    private final Traversal traversal;
    private final int characteristics;
    private int estimate = UNBOUND;

    TraversalSpliterator(Traversal traversal, int characteristics) {
        this.traversal = traversal;
        this.characteristics = characteristics;
    }

    private boolean hasNext() {
        estimateSize();
        return traversal.hasNext();
    }

    private Object next() {
        estimate = Math.max(estimate - 1, 0);
        return traversal.next();
    }

    @Override
    public boolean tryAdvance(Consumer<? super Object> action) {
        Objects.requireNonNull(action);
        if (!hasNext()) {
            return false;
        }
        action.accept(next());
        traversal.checkUnchanged();
        return true;
    }

    @Override
    public void forEachRemaining(Consumer<? super Object> action) {
        Objects.requireNonNull(action);
        while (hasNext()) {
            action.accept(next());
        }
        traversal.checkUnchanged();
    }

    @Override
    public Spliterator<Object> trySplit() {
        Object[] half = new Object[(int) estimateSize() / 2];
        int filled = 0;
        while (filled < half.length && hasNext()) {
            half[filled++] = next();
        }
        return filled == 0 ? null : Spliterators.spliterator(half, 0, filled, characteristics);
    }

    @Override
    public long estimateSize() {
        if (estimate == UNBOUND) {
            estimate = traversal.bind();
        }
        return estimate;
    }

    @Override
    public int characteristics() {
        return characteristics;
    }
}
