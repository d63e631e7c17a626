package dev.jriffle.agent.footprint;

import dev.jriffle.agent.protocol.Subject;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A class that some hook names by its number. */
final class Traced {
    /** The names of the project's classes that have been loaded. */
    static final Map<String, Boolean> OWN = new ConcurrentHashMap<>();

    private static volatile Traced[] all = new Traced[1024];
    private static int count;

    final String name;
    /** Its objects that a test framework's plug-in has built. */
    final List<Fixtures.Birth> births = new CopyOnWriteArrayList<>();
    /** The epochs in which it needs no further note, and its objects no further look. */
    volatile int ranIn;
    volatile int usedIn;
    /** How often a stack has been searched for its builder while that test class was open. */
    Subject searchedIn;
    int searches;

    private Traced(String name) {
        this.name = name;
    }

    static Traced numbered(int number) {
        return all[number];
    }

    static synchronized void number(String name) {
        Traced[] grown = count < all.length ? all : Arrays.copyOf(all, 2 * count);
        grown[count++] = new Traced(name);
        all = grown;
    }
}
