package java.util;

import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * One walk over a collection in a chosen order. The iterator, {@code forEach}, the spliterator and
 * {@code toArray} of every view are all made of it, which is why they agree.
 */
abstract class Traversal implements Iterator<Object> {
    /** The same numbers as Hashtable's own. */
    static final int KEYS = 0;
    static final int VALUES = 1;
    static final int ENTRIES = 2;

    final int view;

    Traversal(int view) {
        this.view = view;
    }

    /** Takes hold of the collection as it is now, and returns its size. Spliterators do this late. */
    abstract int bind();

    abstract void checkUnchanged();

    /** Moves to the next element. */
    abstract void step();

    abstract Object key();

    abstract Map.Entry<Object, Object> entry();

    Object value() {
        return entry().getValue();
    }

    @Override
    public Object next() {
        step();
        return view == KEYS ? key() : view == VALUES ? value() : entry();
    }

    final Traversal bound() {
        bind();
        return this;
    }

    final boolean forEach(Consumer<Object> action) {
        Objects.requireNonNull(action);
        for (bind(); hasNext(); ) {
            action.accept(next());
        }
        checkUnchanged();
        return true;
    }

    final boolean forEachPair(BiConsumer<Object, Object> action) {
        Objects.requireNonNull(action);
        for (bind(); hasNext(); ) {
            step();
            action.accept(key(), value());
        }
        checkUnchanged();
        return true;
    }

    final boolean replaceAll(BiFunction<Object, Object, Object> function) {
        Objects.requireNonNull(function);
        for (bind(); hasNext(); ) {
            step();
            entry().setValue(function.apply(key(), value()));
        }
        checkUnchanged();
        return true;
    }

    /** As {@link Collection#toArray(Object[])}. */
    final Object[] toArray(Object[] target) {
        int size = bind();
        Object[] result = target.length >= size ? target : Arrays.copyOf(target, size);
        int filled = 0;
        while (hasNext()) {
            result[filled++] = next();
        }
        if (filled < result.length) {
            result[filled] = null;
        }
        return result;
    }

    final Spliterator<Object> spliterator(int characteristics) {
        return new TraversalSpliterator(this, characteristics);
    }

    /** Keys and entries are distinct; values need not be. */
    final Spliterator<Object> viewSpliterator(int characteristics) {
        return spliterator(view == VALUES ? characteristics : characteristics | Spliterator.DISTINCT);
    }
}
