package dev.jriffle.runtime;

import java.util.TreeMap;

/** A test, or a class around its tests, while it runs. A program that runs no tests is one scope with an empty name. */
public final class Scope extends Slot.Holder {
    public final String name;
    /** The name, and for an overload the parameter types. */
    public final String signature;
    /** It has asked for the stock answers. */
    public final boolean unshuffled;
    /** It is a test on a thread of a pool, so others may run beside it. */
    public final boolean isPooled;
    /** The scope around this one, or null. */
    public final Scope parent;
    /** The thread that runs it. Others only inherit it. */
    public final ThreadState owner;
    /** What the owner goes back to at the end. */
    final Scope previous;
    volatile int runningChildren;
    volatile boolean ended;
    private final TreeMap<String, Integer> calls = new TreeMap<>();

    Scope(String name, String signature, boolean unshuffled, boolean isPooled, Scope parent, ThreadState owner) {
        this.name = name;
        this.signature = signature;
        this.unshuffled = unshuffled;
        this.isPooled = isPooled;
        this.parent = parent;
        this.owner = owner;
        this.previous = owner.scope == null || owner.scope.ended ? null : owner.scope;
    }

    public boolean hasEnded() {
        return ended;
    }

    /** Counts a call, and returns its number at that site within this scope, from 1. */
    public synchronized int number(String apiAtSite) {
        int call = calls.getOrDefault(apiAtSite, 0) + 1;
        calls.put(apiAtSite, call);
        return call;
    }

    synchronized void forgetCalls() {
        calls.clear();
    }
}
