package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import java.util.concurrent.TimeUnit;

/**
 * The hooks of the kind {@code timing}. The JDK calls them before the VM is up, so this class has no static initializer.
 *
 * <p>A start is decided where the work is handed over, since only there the program's line is on the stack.
 */
public final class Delays {
    private static final String STAGES = "java.util.concurrent.CompletableFuture$";
    private static final String CARRIER = "jdk.internal.misc.CarrierThread";
    /** The point that a sleep ends in. No rule can name it, because the method is native. */
    private static final String WAKING = "waking";

    private static DelayPlan plan;

    private Delays() {}

    static void start(DelayPlan given) {
        // Loads what a hook inside a lock of the JDK could not load safely.
        DelaySite.here().frames();
        ThreadDelays.current();
        ScopeDelays.usesThreads(null);
        plan = given;
    }

    static void stop() {
        plan = null;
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
        Hold.hasVirtualThreads |= child.getClass().getName().equals("java.lang.VirtualThread");
        Scope scope = scope();
        if (scope != null && site.isProgramsOwn() && !site.isInPool()) {
            markThreaded(scope);
            handOver(point, child, site, scope);
        }
    }

    public static void taskHandedOver(String point, Object task) {
        if (plan != null && task != null && !task.getClass().getName().startsWith(STAGES)) {
            asyncStageMade(point, task);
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
                markThreaded(scope);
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
        if (late != null && !isTestThread(late.scope)) {
            hold(late.scope, late.millis);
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
        Scope scope = other == null ? null : scope();
        if (scope != null && !ScopeDelays.usesThreads(scope) && other != Thread.currentThread() && isTestThread(scope) && siteIn(scope) != null) {
            markThreaded(scope);
        }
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
        int millis = choose(point, DelayPlan.START, site, scope);
        if (millis > 0) {
            HandedOver.add(new HandedOver(work, scope, millis));
        }
    }

    private static void goOn(String point, DelaySite site, Scope scope) {
        int millis = choose(point, isTestThread(scope) ? DelayPlan.IN_TEST : DelayPlan.IN_OTHER, site, scope);
        if (millis > 0) {
            hold(scope, millis);
        }
    }

    private static int choose(String point, int role, DelaySite site, Scope scope) {
        String key = point + "@" + site.method();
        DelayAccount account = ScopeDelays.of(scope).account;
        int call;
        int named;
        int millis;
        synchronized (account) {
            call = scope.number(key);
            named = plan.named(key, call, scope.name);
            millis = named > 0 ? named : plan.drawn(key, call, role, account);
        }
        if (millis > 0) {
            String atom = key + "#" + call + "=" + (named > 0 ? named : plan.most);
            plan.settings.line(scope.name, atom).stack(site.frames()).extra(0, site.frame()).write();
        }
        return plan.isControl ? 0 : millis;
    }

    private static void hold(Scope scope, int millis) {
        long wanted = TimeUnit.MILLISECONDS.toNanos(millis);
        long began = System.nanoTime();
        if (plan.isExplicit) {
            Hold.until(began + wanted, scope, false);
            return;
        }
        DelayAccount account = ScopeDelays.of(scope).account;
        // Code that compares clocks notices a delay even in a standstill, so the test's thread gets one in full.
        boolean isInFull = isTestThread(scope) && account.takeFullDelay();
        long end = began + account.spend(began, wanted, TimeUnit.MILLISECONDS.toNanos(plan.sum));
        Hold.until(end, scope, !isInFull);
        account.refund(System.nanoTime(), end);
    }

    /** Null where nothing is delayed. */
    private static Scope scope() {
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

    private static void markThreaded(Scope scope) {
        ScopeDelays delays = ScopeDelays.of(scope);
        if (!delays.hasThreads) {
            delays.hasThreads = true;
            plan.settings.line(scope.name, "threaded").write();
        }
    }

    private static boolean isTestThread(Scope scope) {
        ThreadState thread = ThreadState.current();
        return scope.owner == thread || ThreadDelays.of(thread).runsTests;
    }

    private static boolean isCarrier() {
        return Thread.currentThread().getClass().getName().equals(CARRIER);
    }
}
