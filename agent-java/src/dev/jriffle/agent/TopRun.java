package dev.jriffle.agent;

/** Which framework runs this JVM's tests. A run that starts inside its run is neither reported nor filtered. */
final class TopRun {
    private static Object owner;
    private static int entries;

    private TopRun() {}

    /** False if the run is nested. One owner may enter many times. */
    static synchronized boolean enter(Object candidate) {
        if (!admits(candidate)) {
            return false;
        }
        owner = candidate;
        entries++;
        return true;
    }

    static synchronized void leave() {
        if (--entries == 0) {
            owner = null;
        }
    }

    static synchronized boolean admits(Object candidate) {
        return owner == null || owner == candidate;
    }

    static synchronized boolean isOwnedBy(Object candidate) {
        return owner == candidate;
    }

    static boolean isActive() {
        return !isOwnedBy(null);
    }
}
