package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Scope;

/** A thread or a task that will begin late. They are kept in a list that can be read without a lock. */
final class HandedOver {
    private static volatile HandedOver newest;

    final Scope scope;
    final HoldRule rule;
    final long at = System.nanoTime();
    private final Object work;
    private volatile HandedOver older;

    HandedOver(Object work, Scope scope, HoldRule rule) {
        this.work = work;
        this.scope = scope;
        this.rule = rule;
    }

    static synchronized void add(HandedOver late) {
        for (HandedOver known = newest; known != null; known = known.older) {
            if (known.scope.hasEnded()) {
                remove(known);
            }
        }
        late.older = newest;
        newest = late;
    }

    /** Null if {@code work} is on time. A task that repeats is late only once. */
    static HandedOver claim(Object work) {
        for (HandedOver known = newest; known != null; known = known.older) {
            if (known.work == work) {
                return remove(known) ? known : null;
            }
        }
        return null;
    }

    private static synchronized boolean remove(HandedOver unwanted) {
        if (newest == unwanted) {
            newest = unwanted.older;
            return true;
        }
        for (HandedOver known = newest; known != null; known = known.older) {
            if (known.older == unwanted) {
                known.older = unwanted.older;
                return true;
            }
        }
        return false;
    }
}
