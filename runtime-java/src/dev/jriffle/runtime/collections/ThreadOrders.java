package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.ThreadState;

/** What this kind keeps for one thread. Each lookup in a hash table reads it, so it has a field of the thread and no slot. */
final class ThreadOrders {
    private static final int ENCOUNTER_SLOTS = 256;

    final ThreadState state;
    /** The order that a paused thread gets: the stock one, unless another is being shown. */
    long pausedOrder;
    /** The directory stream that this thread is reading ahead for. */
    Listing listing;

    /** Where the native thread holds this one's hash generator; 0 until that has been seeded. */
    long generatorAddress;
    /** The generator's state while it is lent out, or while a virtual thread is not mounted. */
    final int[] savedGenerator = new int[HashGenerator.WORDS];
    final int[] unmountedGenerator = new int[HashGenerator.WORDS];
    int detourDepth;
    long detours;
    /** How many calls from hash tables have drawn a hash. */
    long tableHashes;
    /** The generator's state for the next of those calls. It is kept, since most calls draw nothing. */
    long tableFirstHalf;
    long tableSecondHalf;
    boolean hasTableState;

    /** A tag in the upper half of each slot and a count in the lower. Bounded: contents evict each other. */
    private long[] encounters;

    private ThreadOrders(ThreadState state) {
        this.state = state;
    }

    static ThreadOrders current() {
        Thread thread = Thread.currentThread();
        ThreadOrders orders = (ThreadOrders) thread.jriffle$orders;
        return orders != null ? orders : attach(thread, ThreadState.current());
    }

    static ThreadOrders attach(Thread thread, ThreadState state) {
        ThreadOrders orders = new ThreadOrders(state);
        thread.jriffle$orders = orders;
        return orders;
    }

    /** Forgets what the thread has done so far. */
    void restart(long newKey) {
        rekey(newKey);
        encounters = null;
    }

    /** As {@link #restart}, but in {@code full} a content that was met before is still drawn anew. */
    void rekey(long newKey) {
        state.rekey(newKey);
        tableHashes = 0;
        hasTableState = false;
        detours = 0;
    }

    /**
     * How often this thread has met this content before.
     *
     * @param isApart counts it in a second table, so that it evicts nothing from the first
     */
    int encounter(long content, boolean isApart) {
        if (encounters == null) {
            encounters = new long[2 * ENCOUNTER_SLOTS];
        }
        int slot = ((int) content & (ENCOUNTER_SLOTS - 1)) + (isApart ? ENCOUNTER_SLOTS : 0);
        long tag = content & 0xFFFFFFFF00000000L;
        long last = encounters[slot];
        int count = (last & 0xFFFFFFFF00000000L) == tag ? (int) last + 1 : 0;
        encounters[slot] = tag | (count & 0xFFFFFFFFL);
        return count;
    }
}
