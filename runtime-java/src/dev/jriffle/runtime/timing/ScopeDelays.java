package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.Slot;

/** What this kind keeps for one test or class. */
final class ScopeDelays {
    private static final Slot<ScopeDelays> SLOT = new Slot<ScopeDelays>() {
        @Override
        protected ScopeDelays create() {
            return new ScopeDelays();
        }
    };

    volatile boolean hasThreads;
    /** The project's own code has started or woken one of them. */
    volatile boolean hasOwnThreads;
    volatile DelayAccount account = new DelayAccount();

    static ScopeDelays of(Scope scope) {
        return SLOT.of(scope);
    }

    static boolean hasCompany(Scope scope) {
        return scope.isPooled || usesThreads(scope);
    }

    static boolean usesThreads(Scope scope) {
        return scope != null && (of(scope).hasThreads || usesThreads(scope.parent));
    }
}
