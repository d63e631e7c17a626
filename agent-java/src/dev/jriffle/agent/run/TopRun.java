package dev.jriffle.agent.run;

/** Which framework runs this JVM's tests. A run that starts inside its run is neither reported nor filtered. */
public final class TopRun {
    private static Object owner;
    private static int entries;

    private TopRun() {}

    /** False if the run is nested. One owner may enter many times. */
    public static synchronized boolean enter(Object candidate) {
        if (!admits(candidate)) {
            return false;
        }
        owner = candidate;
        entries++;
        return true;
    }

    public static synchronized void leave() {
        if (--entries == 0) {
            owner = null;
        }
    }

    public static synchronized boolean admits(Object candidate) {
        return owner == null || owner == candidate;
    }

    public static synchronized boolean isOwnedBy(Object candidate) {
        return owner == candidate;
    }

    public static boolean isActive() {
        return !isOwnedBy(null);
    }
}
