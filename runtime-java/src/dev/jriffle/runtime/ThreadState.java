package dev.jriffle.runtime;

/** What the runtime keeps for one thread. It lives in a field of the thread, and dies with it. */
public final class ThreadState extends Slot.Holder {
    private static final int THREAD_CLASSES = 16;

    /** Above zero while the JDK must give this thread its stock results. */
    public int pauses;
    /** How many calls of {@link Harness#enter} are open. */
    int depth;
    /** The test that this thread runs, or that ran on its parent when it was started. */
    Scope scope;
    /** The last class file that {@link ClassEdits} has made on this thread. */
    byte[] edited;

    private long key;
    /** Pairs of a class of thread and how many of them this one has started. */
    private long[] started;

    private ThreadState(long key) {
        this.key = key;
    }

    public static ThreadState current() {
        Thread thread = Thread.currentThread();
        ThreadState state = (ThreadState) thread.jriffle$state;
        return state != null ? state : adopt(thread);
    }

    /** Null for a thread that the runtime has not met. */
    public static ThreadState of(Thread thread) {
        return (ThreadState) thread.jriffle$state;
    }

    /** For threads that no Java code started: the main thread, the VM's own and attached ones. */
    private static ThreadState adopt(Thread thread) {
        ThreadState state = new ThreadState(Mix.of(0, String.valueOf(thread.getName())));
        thread.jriffle$state = state;
        return state;
    }

    /** Each class of thread is counted apart, since the JDK starts carriers and workers as it needs them. */
    ThreadState newChild(Thread child) {
        long type = Mix.of(key, child.getClass().getName());
        if (started == null) {
            started = new long[2 * THREAD_CLASSES];
        }
        int slot = 0;
        while (slot < started.length - 2 && started[slot] != 0 && started[slot] != type) {
            slot += 2;
        }
        started[slot] = type;
        ThreadState state = new ThreadState(Mix.of(type, started[slot + 1]++));
        state.scope = scope;
        child.jriffle$state = state;
        return state;
    }

    /** The same for the same thread in every run. It follows from the parent's key and the order in which that started its threads. */
    public long key() {
        return key;
    }

    /** Also forgets which threads this one has started. */
    public void rekey(long newKey) {
        key = newKey;
        started = null;
    }

    /** Whether it is doing jriffle's own work, in which no call is varied, counted or logged. */
    public boolean isInside() {
        return depth > 0;
    }

    /** The running scope that this thread has started or inherited, or null. {@link Harness#scopeOf} also knows a pool's thread. */
    public Scope ownScope() {
        return scope == null || scope.ended ? null : scope;
    }
}
