package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;

/**
 * Whether one object's items are served backwards. Callers read such items one index at a time, so the
 * choice is made once and kept in the object. Each test makes it again, since a test may have opted out.
 */
public final class Direction {
    private final Scope scope;
    public final boolean isReversed;

    public Direction(Object[] items, String api) {
        scope = Harness.scopeOf(ThreadState.current());
        isReversed = Results.swapping(items, api)[0] != items[0];
    }

    public boolean isCurrent() {
        return scope == Harness.scopeOf(ThreadState.current());
    }
}
