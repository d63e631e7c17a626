package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Settings;

/** Threads that are held: as they begin, signal or wake, or before they touch what another thread does. */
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
            ClassEdits.add(new OwnClasses());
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

    @Override
    public void scopeStarted(Scope scope) {
        Warden.watch(ScopeDelays.usesThreads(scope) ? scope : null);
        if (scope.name.indexOf('#') < 0 || scope.unshuffled) {
            return;
        }
        plan.trace.testStarted(scope.isPooled);
        if (scope.isPooled) {
            startBesideOthers(scope);
        }
    }

    private void startBesideOthers(Scope scope) {
        plan.settings.line(scope.name, "parallel=" + plan.most).write();
        String key = "test@" + scope.name.replace('#', '.');
        HoldRule rule = plan.named(key, 1, 1, scope.name);
        if (rule != null) {
            plan.settings.line(scope.name, rule.print(key, 1, plan.most)).write();
            if (!plan.isControl) {
                Hold.make(plan, scope, rule);
            }
        }
        if (plan.isTraced) {
            // The JDK reads its defaults for any test, where there is no site.
            Trace.Access start = new Trace.Access(scope, key, 1, "", Site.READ);
            start.place = Site.DEFAULTS;
            plan.trace.add(start);
        }
    }

    @Override
    public void scopeEnded(Scope scope) {
        Warden.watch(ScopeDelays.usesThreads(scope.parent) ? scope.parent : null);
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
