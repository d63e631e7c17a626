package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Settings;

/** Threads and tasks that begin or go on late. */
public final class TimingKind implements Kind {
    private DelayPlan plan;

    @Override
    public String name() {
        return "timing";
    }

    @Override
    public boolean start(Settings settings) {
        plan = settings.isOn() ? new DelayPlan(settings) : null;
        return plan != null;
    }

    @Override
    public void programStarting() {
        ClassEdits.redirect(Thread.class, "sleep", "(J)V", JriffleThreads.class);
        ClassEdits.beforeRun(JriffleThreads.class, "running");
        Delays.start(plan);
    }

    /** What a constructor starts counts for the class, and must not depend on the instances before it. */
    @Override
    public void instantiating(String name) {
        Scope scope = ThreadState.current().ownScope();
        if (scope != null) {
            ScopeDelays.of(scope).account = new DelayAccount();
        }
    }
}
