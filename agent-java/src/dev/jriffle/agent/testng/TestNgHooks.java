package dev.jriffle.agent.testng;

import dev.jriffle.agent.jvm.ClassPath;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.RuntimeLink;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Pass;
import dev.jriffle.agent.protocol.Selection;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.run.Discovery;
import dev.jriffle.agent.run.Running;
import dev.jriffle.agent.run.TopRun;
import java.util.ArrayList;
import java.util.List;

/** The hooks of specs/frameworks/testng.toml. */
public final class TestNgHooks {
    /** What {@link #CURRENT} was before each run that this thread is inside. */
    private static final ThreadLocal<List<TestNgRun>> ENTERED = new ThreadLocal<List<TestNgRun>>() {
        @Override
        protected List<TestNgRun> initialValue() {
            return new ArrayList<>();
        }
    };

    /** The run that this thread works for: the threads of TestNG's pools inherit it. Null in a nested run. */
    private static final InheritableThreadLocal<TestNgRun> CURRENT = new InheritableThreadLocal<>();

    private static volatile Class<?> lastInstantiated;

    private TestNgHooks() {}

    /** {@link #runLeft} follows. */
    public static void running(Object testNg) {
        // The platform's TestNG engine finds its tests by a dry run.
        boolean top = !Boolean.getBoolean("testng.mode.dryrun") && !TopRun.isActive();
        TestNgRun run = top ? new TestNgRun() : null;
        ENTERED.get().add(CURRENT.get());
        CURRENT.set(run != null && TopRun.enter(run) ? run : null);
        try {
            if (CURRENT.get() != null) {
                Events.announce();
                ClassPath.frameworkIs(testNg);
                run.listenTo(testNg);
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    /** An {@code around} rule passes no arguments, so {@link #running} has done the work. */
    public static void runEntered() {}

    public static void runLeft() {
        TestNgRun run = CURRENT.get();
        List<TestNgRun> outer = ENTERED.get();
        CURRENT.set(outer.isEmpty() ? null : outer.remove(outer.size() - 1));
        if (run != null) {
            TopRun.leave();
            run.closeClasses();
        }
    }

    /** Unless it answers true, {@link Discovery#left} follows. A class's factories run in between. */
    public static boolean skipsClass(Class<?> type) {
        boolean top = type != null && discoversForTopRun();
        if (top && Selection.skips(Subject.ofRoot(TestNgRun.FRAMEWORK, type))) {
            TestNgSelection.classLeftOut();
            return true;
        }
        Discovery.enter(top ? type : null);
        return false;
    }

    /**
     * Runs the static initializer here, where its failure can still be put down to the class.
     * {@link Discovery#left} follows.
     */
    public static void instantiating(Object testClass) {
        Class<?> type = null;
        try {
            if (discoversForTopRun() && Reflect.field(testClass, "m_defaultInstance") == null) {
                type = (Class<?>) Reflect.call(testClass, "getRealClass");
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
        Discovery.enter(type);
        if (type != null && CURRENT.get() != null) {
            lastInstantiated = type;
            RuntimeLink.instantiating(type.getName());
            initialize(type);
        }
    }

    /** Outside any run, it is the dry run of the platform's TestNG engine. */
    private static boolean discoversForTopRun() {
        return CURRENT.get() != null || !TopRun.isActive();
    }

    private static void initialize(Class<?> type) {
        try {
            Class.forName(type.getName(), true, type.getClassLoader());
        } catch (ClassNotFoundException e) {
            // A class that was made at run time has no name to be found by.
        } catch (Error e) {
            Subject subject = Subject.ofRoot(TestNgRun.FRAMEWORK, type);
            if (Selection.mayHaveTests(subject)) {
                Running.failClass(subject, e);
            }
        }
    }

    /** The class that TestNG was building when it gave up, or null. Each is given once. */
    public static Class<?> takeLastInstantiated() {
        Class<?> type = lastInstantiated;
        lastInstantiated = null;
        return type;
    }

    /** TestNG 6 would run all the tests that are ready, before any that waits for one of them. */
    public static void scheduling(List<?> ready) {
        try {
            if (CURRENT.get() != null && Pass.current() != null) {
                CURRENT.get().keepNext(ready);
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    /** For TestNG 7. */
    public static void invokingWith(Object arguments) {
        try {
            if (CURRENT.get() != null) {
                invoking(Reflect.call(arguments, "getTestMethod"), Reflect.call(arguments, "getParameterValues"),
                        (Integer) Reflect.call(arguments, "getParametersIndex"));
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    public static void invoking(Object method, Object values, int index) {
        try {
            if (CURRENT.get() != null) {
                lastInstantiated = null;
                CURRENT.get().invoking(method, (Object[]) values, index);
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    public static Object invoked(Object result) {
        try {
            if (CURRENT.get() != null) {
                CURRENT.get().invoked(result);
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
        return result;
    }
}
