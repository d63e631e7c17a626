package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.Hierarchy;
import dev.jriffle.agent.jvm.Startup;
import java.lang.reflect.Method;

/** Which tests run: the plan's {@code filter}, {@code only} and {@code skip}, and the driver's pass. */
public final class Selection {
    private static final Patterns FILTER = new Patterns(Session.plan().values("filter"));
    /** Null when there is no such list. */
    private static final NameList ONLY = list("only");
    private static final NameList SKIP = list("skip");
    private static final NameList SPARED = list("spared");

    private Selection() {}

    private static NameList list(String name) {
        return Session.plan().has(name) ? new NameList(Session.plan().all(name), Startup.property("user.dir")) : null;
    }

    public static boolean restricts() {
        return Pass.current() != null || ONLY != null || SKIP != null || !FILTER.isEmpty();
    }

    public static boolean selects(Subject test) {
        Pass pass = Pass.current();
        return !skips(test) && FILTER.admit(test) && (ONLY == null || ONLY.lists(test)) && (pass == null || pass.lists(test));
    }

    /** Whether {@code skip} names the test or its class. */
    public static boolean skips(Subject subject) {
        return SKIP != null && SKIP.lists(subject);
    }

    /** Whether the test is to run with the stock orders this time. */
    public static boolean spares(Subject subject) {
        return SPARED != null && subject.method != null && SPARED.lists(subject);
    }

    /** For a class whose tests the framework could not list. In doubt it runs, so that no failure is hidden. */
    public static boolean mayHaveTests(Subject subject) {
        Pass pass = Pass.current();
        if (skips(subject) || ONLY != null && !ONLY.listsPartOf(subject) || pass != null && !pass.listsPartOf(subject)) {
            return false;
        }
        if (subject.type == null || FILTER.admit(subject) || FILTER.nameTestOf(subject)) {
            return true;
        }
        try {
            for (Class<?> type : Hierarchy.of(subject.type)) {
                for (Method method : type.getDeclaredMethods()) {
                    if (FILTER.admit(subject.test(method.getName(), "", ""))) {
                        return true;
                    }
                }
            }
            return false;
        } catch (LinkageError e) {
            return true;
        }
    }
}
