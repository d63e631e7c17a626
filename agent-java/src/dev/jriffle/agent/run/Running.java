package dev.jriffle.agent.run;

import dev.jriffle.agent.jvm.RuntimeLink;
import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Failures;
import dev.jriffle.agent.protocol.Selection;
import dev.jriffle.agent.protocol.Session;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.rewrite.FrameworkHooks;
import dev.jriffle.runtime.wire.Plan;
import dev.jriffle.runtime.wire.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A test or a class between its start and its end. It tells the events, the watchers and the runtime. */
public final class Running {
    /** Guards itself and {@link #users}. */
    private static final Map<String, Running> CLASSES = new HashMap<>();
    /** In the order in which they began. Guards itself. */
    private static final List<Running> OPEN = new ArrayList<>();
    private static final AtomicInteger TESTS = new AtomicInteger();
    private static final boolean IS_STOCK_RUN = Session.plan().has("record");
    private static final List<Watcher> WATCHERS = new ArrayList<>();

    public final Subject subject;
    public final Thread thread = Thread.currentThread();
    /** For a test, its class, which it holds open. */
    private final Running owner;
    private final long began = System.nanoTime();
    private final int loadedBefore = FrameworkHooks.classesLoaded();
    private volatile Object scope;
    private final List<Runnable> closings = new CopyOnWriteArrayList<>();
    /** Parallel tests, and the runners of a parameterized class, share one start and end of their class. */
    private int users = 1;
    private Throwable failure;
    private boolean skipped;
    private boolean blocked;

    private Running(Subject subject, Running owner) {
        this.subject = subject;
        this.owner = owner;
    }

    /** Only before any test. */
    public static void tell(Watcher watcher) {
        WATCHERS.add(watcher);
    }

    /** Only after all tests. */
    public static void stopWatchers() {
        WATCHERS.forEach(Watcher::stop);
        WATCHERS.clear();
    }

    /** @param parent the class or suite around it, or null */
    public static Running startClass(Subject subject, Running parent) {
        synchronized (CLASSES) {
            Running open = CLASSES.get(subject.className);
            if (open != null) {
                open.users++;
                return open;
            }
            Running started = new Running(subject, null);
            CLASSES.put(subject.className, started);
            return started.begin(parent, false);
        }
    }

    /** Starts the test's class too, if the framework has not. */
    public static Running startTest(Subject subject, Running parent, boolean container) {
        Running owner = startClass(subject.itsClass(), parent);
        TESTS.incrementAndGet();
        if (!container) {
            Hollow.started(subject);
        }
        return new Running(subject, owner).begin(parent == null || parent.owner == null ? owner : parent, container);
    }

    /** Reports a failure outside any test, whether or not the class has started. */
    public static void failClass(Subject subject, Throwable failure) {
        Running running = startClass(subject, null);
        running.fail(failure);
        running.end();
    }

    /** Starts a test or a class. */
    public static Running start(Subject subject, Running parent, boolean container) {
        return subject.method == null ? startClass(subject, parent) : startTest(subject, parent, container);
    }

    /** Whether a test is running on any thread. */
    public static boolean anyTest() {
        return TESTS.get() > 0;
    }

    public static boolean any() {
        synchronized (CLASSES) {
            return !CLASSES.isEmpty();
        }
    }

    /** The name of the innermost test or class of this thread, or else of any thread. Empty if there is none. */
    public static String currentName() {
        synchronized (OPEN) {
            Running current = OPEN.isEmpty() ? null : OPEN.get(OPEN.size() - 1);
            for (Running open : OPEN) {
                current = open.thread == Thread.currentThread() ? open : current;
            }
            return current == null ? "" : current.subject.name();
        }
    }

    private Running begin(Running parent, boolean container) {
        synchronized (OPEN) {
            OPEN.add(this);
        }
        boolean unshuffled = Marker.UNSHUFFLED.applies(subject) || Selection.spares(subject);
        // Before version 7, Gradle runs all tests on one thread of its own.
        boolean pooled = subject.method != null && thread != Startup.firstThread() && !thread.getName().equals("Test worker");
        Events.start(subject, unshuffled, container, IS_STOCK_RUN && DeclaredOrder.holdsFor(subject), pooled);
        Settings timing = Plan.ofJvm().of("timing");
        if (timing.isOn() && !timing.isOnlyChosen() && subject.method != null && Marker.IN_DEPTH.applies(subject)) {
            timing.line(subject.name(), "in-depth").write();
        }
        for (Watcher watcher : WATCHERS) {
            Runnable closing = watcher.opened(subject);
            if (closing != null) {
                closings.add(closing);
            }
        }
        // Last, so that the agent's own work shifts none of the test's hashes.
        scope = RuntimeLink.testStarted(subject.name(), subject.signature(), unshuffled, pooled, parent == null ? null : parent.scope);
        return this;
    }

    /** The first failure counts. */
    public void fail(Throwable thrown) {
        Throwable cause = thrown != null ? thrown : new AssertionError("the framework gave no reason");
        if (owner != null && Failures.isFromInitializer(cause, subject.type)) {
            owner.fail(cause);
            skip(true);
            return;
        }
        synchronized (this) {
            failure = failure == null ? cause : failure;
        }
    }

    /** @param isBlocked whether the skip is not the test's own doing */
    public synchronized void skip(boolean isBlocked) {
        skipped = true;
        blocked |= isBlocked;
    }

    public void end() {
        if (owner != null) {
            report();
            Hollow.ended(subject);
            TESTS.decrementAndGet();
            owner.end();
            return;
        }
        synchronized (CLASSES) {
            if (--users == 0) {
                CLASSES.remove(subject.className);
                report();
            }
        }
    }

    private synchronized void report() {
        synchronized (OPEN) {
            OPEN.remove(this);
        }
        String outcome = failure != null ? "failed" : skipped ? "skipped" : "passed";
        long millis = (System.nanoTime() - began) / 1_000_000;
        Events.end(subject, outcome, blocked && failure == null, millis, Math.max(0, FrameworkHooks.classesLoaded() - loadedBefore), failure);
        RuntimeLink.testEnded(scope);
        for (Runnable closing : closings) {
            closing.run();
        }
    }
}
