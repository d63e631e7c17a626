package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.Hierarchy;
import dev.jriffle.agent.jvm.Startup;
import java.lang.reflect.Method;

/** Which tests run: the plan's {@code filter}, {@code only} and {@code skip}, and the driver's pass. */
public final class Selection {
    private static final PerPlan<Selection> CURRENT = new PerPlan<Selection>() {
        @Override
        protected Selection create() {
            return new Selection();
        }
    };

    private final Patterns filter = new Patterns(Session.plan().values("filter"));
    /** Null when there is no such list. */
    private final NameList only = list("only");
    private final NameList skip = list("skip");
    private final NameList spared = list("spared");

    private Selection() {}

    private static NameList list(String name) {
        return Session.plan().has(name) ? new NameList(Session.plan().all(name), Startup.property("user.dir")) : null;
    }

    public static boolean restricts() {
        Selection chosen = CURRENT.get();
        return Pass.current() != null || chosen.only != null || chosen.skip != null || !chosen.filter.isEmpty();
    }

    public static boolean selects(Subject test) {
        Selection chosen = CURRENT.get();
        Pass pass = Pass.current();
        return !skips(test) && chosen.filter.admit(test) && (chosen.only == null || chosen.only.lists(test)) && (pass == null || pass.lists(test));
    }

    /** Whether {@code skip} names the test or its class. */
    public static boolean skips(Subject subject) {
        Selection chosen = CURRENT.get();
        return chosen.skip != null && chosen.skip.lists(subject);
    }

    /** Whether the test is to run with the stock orders this time. */
    public static boolean spares(Subject subject) {
        Selection chosen = CURRENT.get();
        return chosen.spared != null && subject.method != null && chosen.spared.lists(subject);
    }

    /** For a class whose tests the framework could not list. In doubt it runs, so that no failure is hidden. */
    public static boolean mayHaveTests(Subject subject) {
        Selection chosen = CURRENT.get();
        Pass pass = Pass.current();
        if (skips(subject) || chosen.only != null && !chosen.only.listsPartOf(subject) || pass != null && !pass.listsPartOf(subject)) {
            return false;
        }
        if (subject.type == null || chosen.filter.admit(subject) || chosen.filter.nameTestOf(subject)) {
            return true;
        }
        try {
            for (Class<?> type : Hierarchy.of(subject.type)) {
                for (Method method : type.getDeclaredMethods()) {
                    if (chosen.filter.admit(subject.test(method.getName(), "", ""))) {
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
