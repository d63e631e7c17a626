package dev.jriffle.runtime;

/** What the runtime keeps for one thread. It lives in a field of the thread, and dies with it. */
final class ThreadState {
    static final long NOT_HELD = Long.MIN_VALUE;

    private static final int ENCOUNTER_SLOTS = 256;
    private static final int THREAD_KINDS = 16;

    /** Follows from the parent's key and the order in which the parent started its threads. */
    long key;
    /** Above zero while the JDK works for a choice that is already being made. */
    int pauses;
    /** The order that a paused thread gets: the stock one, unless the recorder is showing another. */
    long pausedOrder;
    /** The directory stream that this thread is reading ahead for. */
    Listing listing;
    /** True while a clock, random or environment read is being recorded. */
    boolean isReading;
    /** The test that this thread runs, or that ran on its parent when it was started. */
    Scope scope;
    /** A test framework started this thread, so what runs on it is the test itself. */
    boolean runsTests;
    /** The program or the JDK started it while delays were on. */
    boolean worksForProgram;
    /** When the delay ends that this thread is in. */
    volatile long heldUntil = NOT_HELD;
    /** The time limit of the wait that this thread is in, or 0, and when that began. */
    volatile long waitLimit;
    long waitBegan;
    boolean sleeps;
    /** The last class file that the runtime has edited on this thread. */
    byte[] edited;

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

    /** Pairs of a kind of thread and how many of them this one has started. */
    private long[] started;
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

    /** Each class of thread is counted apart, since the JDK starts carriers and workers as timing has it. */
    ThreadState newChild(Thread child) {
        long kind = Mix.of(key, child.getClass().getName());
        if (started == null) {
            started = new long[2 * THREAD_KINDS];
        }
        int slot = 0;
        while (slot < started.length - 2 && started[slot] != 0 && started[slot] != kind) {
            slot += 2;
        }
        started[slot] = kind;
        ThreadState state = new ThreadState(Mix.of(kind, started[slot + 1]++));
        state.scope = scope;
        return state;
    }

    /** Forgets what the thread has done so far. */
    void restart(long newKey) {
        rekey(newKey);
        encounters = null;
    }

    /** As {@link #restart}, but in {@code full} a content that was met before is still drawn anew. */
    void rekey(long newKey) {
        key = newKey;
        started = null;
        tableHashes = 0;
        hasTableState = false;
        detours = 0;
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
