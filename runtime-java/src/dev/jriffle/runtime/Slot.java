package dev.jriffle.runtime;

import java.util.Arrays;

/** What one kind keeps for each thread or each scope. */
public abstract class Slot<T> {
    private static int count;

    private final int index = nextIndex();

    /** A {@link ThreadState} or a {@link Scope}. */
    public abstract static class Holder {
        /** Replaced as a whole, so that it can be read without a lock. */
        private volatile Object[] values = new Object[0];

        Holder() {}
    }

    private static synchronized int nextIndex() {
        return count++;
    }

    /** The value for a holder that has none yet. */
    protected abstract T create();

    @SuppressWarnings("unchecked")
    public final T of(Holder holder) {
        Object[] values = holder.values;
        if (index >= values.length || values[index] == null) {
            synchronized (holder) {
                values = Arrays.copyOf(holder.values, Math.max(holder.values.length, index + 1));
                values[index] = values[index] != null ? values[index] : create();
                holder.values = values;
            }
        }
        return (T) values[index];
    }
}
