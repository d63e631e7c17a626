package dev.jriffle.agent.junit4;

import dev.jriffle.agent.jvm.ClassPath;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Selection;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.run.DeclaredOrder;
import dev.jriffle.agent.run.Running;
import dev.jriffle.agent.run.TopRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The state of the top run under JUnit 4. Its hooks hold this object's lock. */
public final class Junit4Run {
    public static final String FRAMEWORK = "junit4";

    /** A runner inside its {@code run}. */
    static final class Entered {
        Object runner;
        /** Null for a suite that has no class. */
        Subject subject;
        Running running;
        /** The classes whose root this runner is. */
        final List<String> members = new ArrayList<>();
    }

    private static final class OpenTest {
        Object notifier;
        Object description;
        Running running;
    }

    private final List<Entered> runners = new ArrayList<>();
    private final List<OpenTest> tests = new ArrayList<>();
    private final List<Object> nestedNotifiers = new ArrayList<>();
    private final Map<Object, List<Object>> selectedChildren = new IdentityHashMap<>();
    private final Map<String, String> roots = new HashMap<>();

    /** A run of JUnitCore that starts during another, as from a {@code @BeforeClass}. */
    void runStarted(Object notifier) {
        if (!TopRun.isActive()) {
            Events.announce();
        } else if (TopRun.isOwnedBy(this)) {
            nestedNotifiers.add(notifier);
        }
    }

    void runFinished(Object notifier) {
        nestedNotifiers.remove(notifier);
    }

    /** A test that runs tests brings a notifier of its own. */
    boolean isNested(Object notifier) {
        return !TopRun.admits(this) || nestedNotifiers.contains(notifier) || !tests.isEmpty() && tests.get(0).notifier != notifier;
    }

    /** Whether the runner of the top run is in charge, and neither a test nor a nested run. */
    boolean isBetweenTests() {
        return TopRun.isOwnedBy(this) && nestedNotifiers.isEmpty() && tests.isEmpty();
    }

    /** Null if none of the runner's tests is selected. */
    Entered enter(Object runner, Object description) {
        Events.announce();
        ClassPath.frameworkIs(description);
        Entered entered = new Entered();
        entered.runner = runner;
        entered.subject = classOf(runner, description);
        if (entered.subject != null && !roots.containsKey(entered.subject.className)) {
            adopt(description, entered);
            Descriptions.number(description);
        }
        if (Selection.restricts() && !select(runner, description)) {
            forget(entered);
            return null;
        }
        TopRun.enter(this);
        if (entered.subject != null) {
            if (Reflect.isA(runner, "org.junit.internal.runners.SuiteMethod")) {
                DeclaredOrder.note(entered.subject);
            }
            List<String> categories = Descriptions.categories(description, entered.subject.type);
            entered.running = Running.startClass(entered.subject.withTags(categories), innermost());
        }
        runners.add(entered);
        return entered;
    }

    void leave(Entered entered) {
        runners.remove(entered);
        forget(entered);
        TopRun.leave();
        if (runners.isEmpty()) {
            nestedNotifiers.clear();
            Descriptions.forgetCases();
        }
        if (entered.running != null) {
            entered.running.end();
        }
    }

    /** Null if all of them run. */
    List<Object> childrenOf(Object runner) {
        return selectedChildren.isEmpty() ? null : selectedChildren.get(runner);
    }

    /** The class of a JUnit 3 test, with its root. */
    Subject classOf(Class<?> type) {
        return Subject.ofClass(FRAMEWORK, roots.get(type.getName()), type.getName(), type);
    }

    void start(Object notifier, Object description) {
        ClassPath.frameworkIs(description);
        Subject subject = subject(description);
        if (subject.method == null && !Selection.mayHaveTests(subject)) {
            return;
        }
        OpenTest test = new OpenTest();
        test.notifier = notifier;
        test.description = description;
        TopRun.enter(this);
        tests.add(test);
        test.running = Running.start(subject.withTags(Descriptions.categories(description, subject.type)), innermost(), false);
    }

    /** @param failure null for an assumption that does not hold, or an ignored test */
    void report(Object description, Throwable failure) {
        OpenTest test = find(description);
        Subject subject = test == null ? subject(description) : null;
        Running running;
        if (test != null) {
            running = test.running;
        } else if (subject.method != null) {
            if (failure == null && !Selection.selects(subject)) {
                return;
            }
            running = Running.startTest(subject, innermost(), false);
        } else if (subject.type == null && innermost() != null) {
            // One set of a Parameterized class is described as "[0]".
            if (failure != null) {
                innermost().fail(failure);
            }
            return;
        } else if (isRunning(subject) || Selection.mayHaveTests(subject)) {
            running = Running.startClass(subject, innermost());
        } else {
            return;
        }
        if (failure == null) {
            running.skip(false);
        } else {
            running.fail(failure);
        }
        if (test == null) {
            running.end();
        }
    }

    void finish(Object description) {
        OpenTest test = find(description);
        if (test != null) {
            tests.remove(test);
            TopRun.leave();
            test.running.end();
        }
    }

    private boolean isRunning(Subject subject) {
        for (Entered entered : runners) {
            if (entered.subject != null && entered.subject.className.equals(subject.className)) {
                return true;
            }
        }
        return false;
    }

    /** Equal descriptions may run side by side, each on its thread. */
    private OpenTest find(Object description) {
        OpenTest found = null;
        for (OpenTest test : tests) {
            if (test.description.equals(description) && (found == null || test.running.thread == Thread.currentThread())) {
                found = test;
            }
        }
        return found;
    }

    private Running innermost() {
        for (int i = runners.size() - 1; i >= 0; i--) {
            Running running = runners.get(i).running;
            if (running != null && running.thread == Thread.currentThread()) {
                return running;
            }
        }
        return null;
    }

    private Subject subject(Object description) {
        return Descriptions.subject(description, FRAMEWORK, roots.get(Reflect.text(description, "getClassName")));
    }

    private Subject classOf(Object runner, Object description) {
        Class<?> type = Runners.isParent(runner) ? Runners.classOf(runner) : subject(description).type;
        return type == null ? null : classOf(type);
    }

    /** Makes the runner's class the root of all that it describes. */
    private void adopt(Object description, Entered root) {
        for (String member : new String[] {root.subject.className, Reflect.text(description, "getClassName")}) {
            if (roots.putIfAbsent(member, root.subject.className) == null) {
                root.members.add(member);
            }
        }
        for (Object child : Descriptions.children(description)) {
            adopt(child, root);
        }
    }

    private void forget(Entered entered) {
        selectedChildren.remove(entered.runner);
        for (String member : entered.members) {
            roots.remove(member);
        }
    }

    /** Notes which of the runner's children run, and says whether any does. */
    private boolean select(Object runner, Object description) {
        if (!Runners.isParent(runner)) {
            return hasSelected(description);
        }
        List<Object> selected = new ArrayList<>();
        // The children of a suite without a class become roots only as they are entered.
        boolean decidesLater = classOf(runner, description) == null;
        for (Object child : Runners.children(runner)) {
            if (decidesLater && (Runners.isParent(child) || Runners.isJunit3(child)) || hasSelected(Runners.describe(runner, child))) {
                selected.add(child);
            }
        }
        selectedChildren.put(runner, selected);
        return !selected.isEmpty();
    }

    private boolean hasSelected(Object description) {
        List<?> children = Descriptions.children(description);
        for (Object child : children) {
            if (hasSelected(child)) {
                return true;
            }
        }
        return children.isEmpty() && Descriptions.isSelected(subject(description));
    }
}
