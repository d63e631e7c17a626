package dev.jriffle.runtime;

import java.util.TreeMap;

/** A test, or a class around its tests, while it runs. */
final class Scope {
    final String name;
    final boolean unshuffled;
    /** The scope around this one, or null. */
    final Scope parent;
    /** The thread that runs it. Others only inherit it. */
    final ThreadState owner;
    /** What the owner goes back to at the end. */
    final Scope previous;
    volatile int runningChildren;
    volatile boolean ended;
    private final TreeMap<String, Integer> calls = new TreeMap<>();

    Scope(String name, boolean unshuffled, Scope parent, ThreadState owner) {
        this.name = name;
        this.unshuffled = unshuffled;
        this.parent = parent;
        this.owner = owner;
        this.previous = owner.scope == null || owner.scope.ended ? null : owner.scope;
    }

    /** A key for the next call of one of the test's methods. */
    synchronized long nextCall(String method) {
        int earlier = calls.getOrDefault(method, 0);
        calls.put(method, earlier + 1);
        return Mix.of(Mix.of(Mix.of(2, name), method), earlier);
    }
}
