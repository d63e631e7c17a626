package dev.jriffle.runtime;

/** A test, or a class around its tests, while it runs. */
final class Scope {
    final String name;
    /** What its hashes follow from: the name, and for an overload the parameter types. */
    final String signature;
    final boolean unshuffled;
    /** The scope around this one, or null. */
    final Scope parent;
    /** The thread that runs it. Others only inherit it. */
    final ThreadState owner;
    /** What the owner goes back to at the end. */
    final Scope previous;
    volatile int runningChildren;
    volatile boolean ended;
    volatile boolean hasThreads;
    private volatile DelayAccount delays;

    Scope(String name, String signature, boolean unshuffled, Scope parent, ThreadState owner) {
        this.name = name;
        this.signature = signature;
        this.unshuffled = unshuffled;
        this.parent = parent;
        this.owner = owner;
        this.previous = owner.scope == null || owner.scope.ended ? null : owner.scope;
        openDelayAccount();
    }

    void openDelayAccount() {
        delays = Varied.isOn() ? new DelayAccount() : null;
    }

    DelayAccount delays() {
        return delays;
    }

    boolean usesThreads() {
        return hasThreads || parent != null && parent.usesThreads();
    }
}
