package dev.jriffle.agent.junit4;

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

/** The hooks of specs/frameworks/junit4.toml. */
public final class Junit4Hooks {
    private static final String IGNORING_RUNNER = "org.junit.internal.builders.IgnoredClassRunner";
    private static final Junit4Run RUN = new Junit4Run();

    /** The runners that this thread is inside. A nested run's are null. */
    private static final ThreadLocal<List<Junit4Run.Entered>> ENTERED = new ThreadLocal<List<Junit4Run.Entered>>() {
        @Override
        protected List<Junit4Run.Entered> initialValue() {
            return new ArrayList<>();
        }
    };

    private Junit4Hooks() {}

    public static void runStarted(Object notifier) {
        synchronized (RUN) {
            RUN.runStarted(notifier);
        }
    }

    public static void runFinished(Object notifier) {
        synchronized (RUN) {
            RUN.runFinished(notifier);
        }
    }

    /** Answers with a runner that runs nothing, or else {@link Discovery#left} follows. */
    public static Object building(Object builder, Class<?> type) {
        boolean top = !TopRun.isActive() && type != null;
        try {
            if (top && Selection.skips(Subject.ofRoot(Junit4Run.FRAMEWORK, type))) {
                Events.announce();
                return Reflect.create(Reflect.type(IGNORING_RUNNER, builder.getClass().getClassLoader()), type);
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
        Discovery.enter(top ? type : null);
        return null;
    }

    /** Unless it answers true, {@link #runnerLeft} follows. */
    public static boolean skipsRunner(Object runner, Object notifier) {
        List<Junit4Run.Entered> stack = ENTERED.get();
        Junit4Run.Entered entered = null;
        try {
            boolean nested = isNested(notifier);
            // The vintage engine's runners count as nested, but run the top run's tests.
            if (Pass.current() != null && !(nested && Running.anyTest())) {
                new Junit4Order(Pass.current(), runner).arrange();
            }
            Junit4Rows.note(runner);
            if (!nested) {
                Object description = Reflect.call(runner, "getDescription");
                synchronized (RUN) {
                    entered = RUN.enter(runner, description);
                }
                if (entered == null) {
                    return true;
                }
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
        stack.add(entered);
        return false;
    }

    /** An {@code around} rule passes no arguments, so {@link #skipsRunner} has done the work. */
    public static void runnerEntered() {}

    public static void runnerLeft() {
        try {
            List<Junit4Run.Entered> stack = ENTERED.get();
            // A test may have cleared its thread's locals.
            Junit4Run.Entered entered = stack.isEmpty() ? null : stack.remove(stack.size() - 1);
            if (entered != null) {
                synchronized (RUN) {
                    RUN.leave(entered);
                }
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    public static Object selectedChildren(Object children, Object runner) {
        synchronized (RUN) {
            List<Object> selected = RUN.childrenOf(runner);
            return selected == null ? Junit4Order.childrenOf(runner, children) : selected;
        }
    }

    public static boolean skipsTestCase(Object test) {
        try {
            synchronized (RUN) {
                // With no run around it, it is JUnit 3's own runner.
                boolean isUnseen = !TopRun.isActive();
                String name = isUnseen || Selection.restricts() && RUN.isBetweenTests() ? Reflect.text(test, "getName") : null;
                if (name == null) {
                    return false;
                }
                Subject subject = RUN.classOf(test.getClass()).test(Descriptions.methodIn(name, test.getClass()), "", name);
                boolean runs = Selection.selects(subject);
                if (runs && isUnseen) {
                    Events.unseen(subject);
                }
                return !runs;
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
            return false;
        }
    }

    public static void instantiating(Object runner, Object method) {
        try {
            // The vintage engine runs this code too. A test that runs JUnit only restarts its own hashes.
            if (RuntimeLink.EXISTS) {
                Object description = Runners.describe(runner, method);
                RuntimeLink.instantiating(Descriptions.subject(description, Junit4Run.FRAMEWORK, null).name());
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    public static void started(Object notifier, Object description) {
        try {
            synchronized (RUN) {
                if (!RUN.isNested(notifier)) {
                    RUN.start(notifier, description);
                }
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    public static void failed(Object notifier, Object failure) {
        report(notifier, failure, true);
    }

    public static void assumptionFailed(Object notifier, Object failure) {
        report(notifier, failure, false);
    }

    private static void report(Object notifier, Object failure, boolean fails) {
        try {
            synchronized (RUN) {
                if (!RUN.isNested(notifier)) {
                    Throwable thrown = (Throwable) Reflect.call(failure, "getException");
                    Throwable reason = thrown != null ? thrown : new AssertionError("JUnit gave no reason");
                    RUN.report(Reflect.call(failure, "getDescription"), fails ? reason : null);
                }
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    public static void ignored(Object notifier, Object description) {
        try {
            synchronized (RUN) {
                if (!RUN.isNested(notifier)) {
                    RUN.report(description, null);
                }
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    public static void finished(Object notifier, Object description) {
        try {
            synchronized (RUN) {
                if (!RUN.isNested(notifier)) {
                    RUN.finish(description);
                }
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    private static boolean isNested(Object notifier) {
        synchronized (RUN) {
            return RUN.isNested(notifier);
        }
    }
}
