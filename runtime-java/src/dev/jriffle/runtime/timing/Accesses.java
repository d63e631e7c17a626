package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import java.util.HashMap;
import java.util.HashSet;

/** The hooks at the sites. The JDK's collections call one before the VM is up, so this class has no static initializer. */
public final class Accesses {
    /** Whether the plan may hold a thread inside a collection. */
    static boolean looksInside;

    private Accesses() {}

    /** @param target null for a static field, and for a call of the program's own methods */
    public static void reaching(Object target, int index, int number) {
        DelayPlan plan = Delays.plan;
        Scope scope = plan == null ? null : Delays.scope();
        if (scope == null || !ScopeDelays.hasCompany(scope)) {
            return;
        }
        Site site = Site.of(number);
        Visitor visitor = ThreadDelays.current().visitor;
        int visit = visitor.visit(ScopeDelays.of(scope).account, site);
        if (visit == 0) {
            visitor.lastCall = null;
            return;
        }
        Harness.enter();
        try {
            if (site.act.equals(Site.ENTER)) {
                entered(plan, visitor, site, target);
            } else {
                arrive(plan, scope, visitor, site, visit, target, index);
            }
        } finally {
            Harness.leave();
        }
    }

    private static void arrive(DelayPlan plan, Scope scope, Visitor visitor, Site site, int visit, Object target, int index) {
        int call = scope.number(site.key);
        Trace.Access access = new Trace.Access(scope, site.key, call, site.frame, site.act);
        boolean isChange = !site.callee.isEmpty() && site.act.equals(Site.WRITE) && JdkCalls.isUnsynchronised(target);
        if (plan.isTraced) {
            int object = site.callee.isEmpty() ? System.identityHashCode(target) : visitor.objectOf(site, target);
            access.place = (long) object << Integer.SIZE | Integer.toUnsignedLong(site.member + index);
            access.subject = site.subject.isEmpty() && target != null ? target.getClass().getTypeName() : site.subject;
            access.act = !isChange ? site.act : target instanceof HashMap || target instanceof HashSet ? "hashing" : "change";
            access.visit = visit;
            access.isCheck = visitor.isNearTest(site) && site.act.equals(Site.READ) && access.thread.isTestOf(scope);
            access.locks = visitor.locks();
        }
        HoldRule rule = plan.atSite(site.key, call, visit, scope.name);
        if (rule != null) {
            hold(plan, rule, access);
        }
        if (isChange) {
            visitor.inside = plan.atSite(site.key(Site.INSIDE), call, visit, scope.name);
            visitor.resizing = plan.atSite(site.key(Site.RESIZING), call, visit, scope.name);
            visitor.insideOf = access;
        }
        visitor.lastCall = site.act.equals(Site.CALL) ? access : null;
        if (plan.isTraced && visitor.lastCall == null) {
            plan.trace.add(access);
            if (site.act.equals(Site.LOCK) && target != null) {
                visitor.taking(target);
            }
        }
    }

    private static void entered(DelayPlan plan, Visitor visitor, Site site, Object monitor) {
        Trace.Access call = visitor.lastCall;
        visitor.lastCall = null;
        if (plan.isTraced) {
            visitor.taking(monitor);
        }
        if (plan.isTraced && call != null) {
            call.act = Site.LOCK;
            call.place = (long) System.identityHashCode(monitor) << Integer.SIZE;
            call.subject = site.subject;
            plan.trace.add(call);
        }
    }

    /** An unsynchronised collection has read one of its fields, and is about to write it. */
    public static void inside() {
        if (looksInside) {
            holdInside(false);
        }
    }

    /** A hash table is about to replace its array. */
    public static void resizing() {
        if (looksInside) {
            holdInside(true);
        }
    }

    private static void holdInside(boolean isResizing) {
        DelayPlan plan = Delays.plan;
        ThreadState thread = ThreadState.of(Thread.currentThread());
        Visitor visitor = plan == null || thread == null || thread.isInside() ? null : ThreadDelays.of(thread).visitor;
        HoldRule rule = visitor == null ? null : isResizing ? visitor.resizing : visitor.inside;
        if (rule != null) {
            visitor.inside = null;
            visitor.resizing = null;
            Harness.enter();
            try {
                hold(plan, rule, visitor.insideOf);
            } finally {
                Harness.leave();
            }
        }
    }

    private static void hold(DelayPlan plan, HoldRule rule, Trace.Access access) {
        StackTraceElement[] stack = Frames.here();
        if (Frames.isInInitializer(stack) || access.scope.hasEnded()) {
            return;
        }
        if (rule.atom != null) {
            plan.settings.line(access.scope.name, rule.atom.toString()).stack(Frames.describe(stack)).extra(0, access.frame).write();
        }
        if (plan.isTraced) {
            plan.trace.held(access);
        }
        if (!plan.isControl) {
            Hold.make(plan, access.scope, rule);
        }
    }
}
