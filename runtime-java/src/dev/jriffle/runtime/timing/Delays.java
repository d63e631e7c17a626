package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Clocks;
import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import java.util.concurrent.TimeUnit;

/**
 * The hooks at which threads start, signal and wake. The JDK calls them before the VM is up, so this class has no static initializer.
 *
 * <p>A start is decided where the work is handed over, since only there the program's line is on the stack.
 */
public final class Delays {
    private static final String STAGES = "java.util.concurrent.CompletableFuture$";
    private static final String CARRIER = "jdk.internal.misc.CarrierThread";
    /** The point that a sleep ends in. No rule can name it, because the method is native. */
    private static final String WAKING = "waking";

    private static final int MOST_DEATHS = 3;
    private static final int MOST_CAUSES = 8;

    /** Null while this kind is off. */
    static DelayPlan plan;
    /** Changes whenever a thread comes out of a wait. Threads that race may lose a few. */
    static volatile int wakings;

    private Delays() {}

    static void start(DelayPlan given) {
        // Loads what a hook inside a lock of the JDK could not load safely.
        DelaySite.here().frames();
        ThreadDelays.current();
        ScopeDelays.usesThreads(null);
        Warden.begin();
        Accesses.looksInside = given.drawsSites || given.settings.mentions(Site.INSIDE) || given.settings.mentions(Site.RESIZING);
        plan = given;
    }

    static void stop() {
        plan = null;
        Accesses.looksInside = false;
    }

    public static void threadStarting(String point, Thread child) {
        if (plan == null || isCarrier()) {
            return;
        }
        Harness.threadStarting(child);
        DelaySite site = DelaySite.here();
        ThreadDelays state = ThreadDelays.of(ThreadState.of(child));
        state.runsTests = site.isInFramework();
        state.worksForProgram = !state.runsTests;
        if (Crowd.isVirtual(child)) {
            Crowd.addVirtual(child);
        }
        Scope scope = scope();
        if (scope != null && site.isProgramsOwn() && !site.isInPool()) {
            markThreaded(scope, site);
            handOver(point, child, site, scope);
        }
    }

    public static void taskHandedOver(String point, Object task) {
        if (plan != null && task != null && !task.getClass().getName().startsWith(STAGES)) {
            asyncStageMade(point, task);
        }
    }

    /** Before JDK 21 no hook sees for how long a timer waits. */
    public static void timerSet(Thread timer, long time, long period) {
        ThreadState state = plan == null ? null : ThreadState.of(timer);
        if (state != null) {
            long pause = Math.min(time - Clocks.millis(), period == 0 ? Long.MAX_VALUE : Math.abs(period));
            ThreadDelays.of(state).setTimer(pause);
        }
    }

    public static void asyncStageMade(String point, Object work) {
        handOver(point, work, true);
    }

    /** With no executor it runs on whichever thread completes the stage before it, which may be the only one. */
    public static void dependentStageMade(String point, Object stage, Object executor) {
        handOver(point, stage, executor != null);
    }

    private static void handOver(String point, Object work, boolean isForAnotherThread) {
        Scope scope = scope();
        DelaySite site = siteIn(scope);
        if (site != null) {
            if (isForAnotherThread) {
                markThreaded(scope, site);
            }
            handOver(point, work, site, scope);
        }
    }

    public static void threadRuns() {
        if (plan != null) {
            begins(Thread.currentThread());
        }
    }

    public static void begins(Object work) {
        HandedOver late = plan == null ? null : HandedOver.claim(work);
        DelayPlan current = plan;
        Scope scope = scope();
        if (scope != null) {
            ThreadDelays.current().lastWorkedFor = scope;
        }
        if (late != null && current != null && !isTestThread(late.scope)) {
            Hold.make(current, late.scope, late.rule, late.at);
        }
    }

    public static Runnable taken(Runnable task) {
        begins(task);
        return task;
    }

    public static boolean claimed(boolean runsHere, Object stage) {
        if (runsHere) {
            begins(stage);
        }
        return runsHere;
    }

    public static void timerRuns(Runnable task) {
        begins(task);
        task.run();
    }

    public static void started(String point) {
        Scope scope = threadedScope();
        DelaySite site = siteIn(scope);
        if (site != null && !site.isInPool()) {
            goOn(point, site, scope);
        }
    }

    public static void signalled(String point) {
        Scope scope = threadedScope();
        DelaySite site = siteIn(scope);
        if (site != null && site.isDirect()) {
            goOn(point, site, scope);
        }
    }

    /** A test may work with a thread that some earlier test has started. */
    public static void unparking(Thread other) {
        ThreadState woken = plan == null || other == null ? null : ThreadState.of(other);
        if (woken != null) {
            ThreadDelays.of(woken).wokenAt = System.nanoTime();
        }
        Scope scope = other == null || other == Thread.currentThread() ? null : scope();
        DelaySite site = scope != null && !ScopeDelays.usesThreads(scope) && isTestThread(scope) ? siteIn(scope) : null;
        if (site != null) {
            markThreaded(scope, site);
        }
    }

    /** A held thread is one that waits for a processor. */
    public static Thread.State state(Thread.State stock, Thread thread) {
        ThreadState state = plan == null ? null : ThreadState.of(thread);
        return state != null && ThreadDelays.of(state).hold != null ? Thread.State.RUNNABLE : stock;
    }

    /** An exception has ended this thread. */
    public static void died(Throwable uncaught) {
        Scope scope = threadedScope();
        if (scope != null && ScopeDelays.of(scope).account.deaths++ < MOST_DEATHS) {
            Throwable thrown = uncaught;
            for (int depth = 0; depth < MOST_CAUSES && thrown.getCause() != null; depth++) {
                thrown = thrown.getCause();
            }
            StackTraceElement[] stack = thrown.getStackTrace();
            plan.settings.line(scope.name, "died").stack(Frames.describe(stack)).subject(thrown.getClass().getName()).extra(0, thrower(stack))
                    .extra(2, ThreadDelays.current().label(scope)).extra(3, thrown.getMessage() == null ? "" : thrown.getMessage()).write();
        }
    }

    private static String thrower(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (!Frames.isJdk(frame) && !Frames.isFramework(frame)) {
                return Frames.print(frame);
            }
        }
        return Frames.siteOf(stack);
    }

    public static void waitsNanos(long limit) {
        if (plan != null) {
            ThreadDelays thread = ThreadDelays.current();
            thread.waitBegan = System.nanoTime();
            thread.sleeps = false;
            thread.waitLimit = limit;
        }
    }

    public static void waitsMillis(long limit) {
        if (plan != null) {
            waitsNanos(TimeUnit.MILLISECONDS.toNanos(limit));
        }
    }

    public static void woke(String point) {
        wake(point, false);
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        waitsMillis(millis);
        if (plan != null) {
            ThreadDelays.current().sleeps = true;
        }
        Thread.sleep(millis, nanos);
        wake(WAKING, true);
    }

    private static void wake(String point, boolean hasSlept) {
        if (plan == null) {
            return;
        }
        ThreadDelays thread = ThreadDelays.current();
        long limit = thread.waitLimit;
        boolean hasRunOut = limit > 0 && System.nanoTime() - thread.waitBegan >= limit - TimeUnit.MILLISECONDS.toNanos(1);
        thread.waitLimit = 0;
        thread.wokenAt = 0;
        if (!Crowd.servesJdk(Thread.currentThread())) {
            wakings++;
        }
        Scope scope = threadedScope();
        DelaySite site = siteIn(scope);
        if (site != null && !site.isInPool()) {
            if (hasRunOut && plan.isExplicit && isTestThread(scope)) {
                // The JDK passes on a little less than it was given.
                long millis = TimeUnit.NANOSECONDS.toMillis(limit - 1) + 1;
                plan.settings.line(scope.name, (hasSlept ? "sleep@" : "timeout@") + site.frame() + "#1=" + millis).write();
            }
            goOn(point, site, scope);
        }
    }

    private static void handOver(String point, Object work, DelaySite site, Scope scope) {
        HoldRule rule = choose(point, DelayPlan.START, site, scope);
        if (rule != null) {
            HandedOver.add(new HandedOver(work, scope, rule));
        }
    }

    private static void goOn(String point, DelaySite site, Scope scope) {
        DelayPlan current = plan;
        HoldRule rule = site.isInInitializer() ? null : choose(point, isTestThread(scope) ? DelayPlan.IN_TEST : DelayPlan.IN_OTHER, site, scope);
        if (rule != null) {
            Hold.make(current, scope, rule);
        }
    }

    private static HoldRule choose(String point, int role, DelaySite site, Scope scope) {
        DelayPlan current = plan;
        if (current == null) {
            return null;
        }
        String key = point + "@" + site.method();
        String anywhere = role == DelayPlan.START ? DelayPlan.ANY_START : point.equals("starter") ? DelayPlan.ANY_STARTER : "";
        DelayAccount account = ScopeDelays.of(scope).account;
        int call;
        HoldRule rule;
        synchronized (account) {
            call = scope.number(key);
            int overall = current.names(anywhere) ? scope.number(anywhere) : 0;
            rule = current.named(key, call, call, scope.name);
            rule = rule != null ? rule : current.named(anywhere, overall, overall, scope.name);
            rule = rule != null ? rule : current.drawn(key, call, role, account);
        }
        if (current.isTraced && (role == DelayPlan.START || point.equals("signal"))) {
            current.trace.note(new Trace.Access(scope, key, call, site.frame(), role == DelayPlan.START ? "start" : point));
        }
        if (rule != null) {
            current.settings.line(scope.name, rule.print(key, call, current.most)).stack(site.frames()).extra(0, site.frame()).write();
        }
        return current.isControl ? null : rule;
    }

    /** Null where nothing is delayed. */
    static Scope scope() {
        if (plan == null || isCarrier()) {
            return null;
        }
        ThreadState thread = ThreadState.current();
        Scope scope = thread.isInside() ? null : Harness.scopeOf(thread);
        return scope == null || scope.unshuffled ? null : scope;
    }

    private static Scope threadedScope() {
        Scope scope = scope();
        return ScopeDelays.usesThreads(scope) ? scope : null;
    }

    private static DelaySite siteIn(Scope scope) {
        DelaySite site = scope != null && ScopeDelays.of(scope).account.affordsStack() ? DelaySite.here() : null;
        return site != null && site.isProgramsOwn() ? site : null;
    }

    private static void markThreaded(Scope scope, DelaySite site) {
        ScopeDelays delays = ScopeDelays.of(scope);
        if (!delays.hasThreads) {
            delays.hasThreads = true;
            plan.settings.line(scope.name, "threaded").write();
            Warden.watch(scope);
        }
        if (!delays.hasOwnThreads && site.isForProject()) {
            delays.hasOwnThreads = true;
            plan.settings.line(scope.name, "own-threads=" + plan.most).write();
        }
    }

    private static boolean isTestThread(Scope scope) {
        return ThreadDelays.current().isTestOf(scope);
    }

    private static boolean isCarrier() {
        return Thread.currentThread().getClass().getName().equals(CARRIER);
    }
}
