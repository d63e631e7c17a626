package dev.jriffle.runtime;

/** What the hooks in other packages need from this package. */
public final class Threads {
    private Threads() {}

    /** The same for the same thread in every run. */
    public static long currentKey() {
        return ThreadState.current().key;
    }

    public static void nameChild(Thread child) {
        if (child.jriffle$state == null) {
            child.jriffle$state = ThreadState.current().newChild(child);
        }
    }

    /** This thread is about to define a class that the runtime has edited, which must not be edited again. */
    public static void defines(byte[] edited) {
        ThreadState.current().edited = edited;
    }

    public static boolean isDefining(byte[] bytes) {
        return ThreadState.current().edited == bytes;
    }

    /** Returns false if this thread is already inside the runtime; otherwise {@link #leave} must follow. */
    public static boolean enter() {
        ThreadState thread = ThreadState.current();
        boolean wasOutside = !thread.isReading;
        thread.isReading = true;
        return wasOutside;
    }

    public static void leave() {
        ThreadState.current().isReading = false;
    }
}
