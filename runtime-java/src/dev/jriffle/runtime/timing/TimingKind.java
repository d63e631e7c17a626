package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Settings;

/** Threads and tasks that begin or go on late. */
public final class TimingKind implements Kind {
    private static boolean editsClasses;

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
    public void editClasses() {
        if (!editsClasses) {
            editsClasses = true;
            ClassEdits.redirect(Thread.class, "sleep", "(J)V", JriffleThreads.class);
            ClassEdits.beforeRun(JriffleThreads.class, "running");
        }
    }

    @Override
    public void programStarting() {
        editClasses();
        Delays.start(plan);
    }

    @Override
    public void stop() {
        Delays.stop();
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
