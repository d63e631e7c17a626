package dev.jriffle.runtime;

/** What the runtime keeps for one thread. It lives in a field of the thread, and dies with it. */
final class ThreadState {
    private static final int ENCOUNTER_SLOTS = 256;

    /** Follows from the parent's key and the order in which the parent started its threads. */
    long key;
    /** Above zero while the JDK works for a choice that is already being made. */
    int pauses;
    /** The directory stream that this thread is reading ahead for. */
    Listing listing;

    /** The native thread that holds this one's hash generator; 0 until that has been seeded. */
    long nativeThread;
    /** The generator's state while it is lent out, or while a virtual thread is not mounted. */
    final int[] savedGenerator = new int[HashGenerator.WORDS];
    final int[] unmountedGenerator = new int[HashGenerator.WORDS];
    int detourDepth;
    long detours;

    private long threadsStarted;
    /** A tag in the upper half of each slot and a count in the lower. Bounded: contents evict each other. */
    private long[] encounters;

    ThreadState(long key) {
        this.key = key;
    }

    static ThreadState current() {
        Thread thread = Thread.currentThread();
        ThreadState state = (ThreadState) thread.jriffle$state;
        return state != null ? state : adopt(thread);
    }

    /** For threads that no Java code started: the main thread, the VM's own and attached ones. */
    private static ThreadState adopt(Thread thread) {
        ThreadState state = new ThreadState(Mix.of(0, String.valueOf(thread.getName())));
        thread.jriffle$state = state;
        return state;
    }

    ThreadState newChild() {
        return new ThreadState(Mix.of(key, threadsStarted++));
    }

    /** Forgets what the thread has done so far. */
    void restart(long newKey) {
        key = newKey;
        threadsStarted = 0;
        detours = 0;
        encounters = null;
    }

    /** How often this thread has met this content before. */
    int encounter(long content) {
        if (encounters == null) {
            encounters = new long[ENCOUNTER_SLOTS];
        }
        int slot = (int) content & (ENCOUNTER_SLOTS - 1);
        long tag = content & 0xFFFFFFFF00000000L;
        long last = encounters[slot];
        int count = (last & 0xFFFFFFFF00000000L) == tag ? (int) last + 1 : 0;
        encounters[slot] = tag | (count & 0xFFFFFFFFL);
        return count;
    }
}
