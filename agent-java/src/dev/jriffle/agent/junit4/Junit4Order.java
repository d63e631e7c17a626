package dev.jriffle.agent.junit4;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Pass;
import dev.jriffle.agent.run.DeclaredOrder;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Puts a runner's children in the order of a pass. A Sorter would pass over JUnit 3's classes. */
final class Junit4Order {
    private static final String[] CHILDREN = {"filteredChildren", "fFilteredChildren"};
    /** Up to JUnit 4.8, a runner lists its children anew each time. */
    private static final Map<Object, Object> UNKEPT = Collections.synchronizedMap(new WeakHashMap<>());

    private final Pass pass;
    private final Object runner;

    Junit4Order(Pass pass, Object runner) {
        this.pass = pass;
        this.runner = runner;
    }

    static Object childrenOf(Object runner, Object listed) {
        return UNKEPT.isEmpty() ? listed : UNKEPT.getOrDefault(runner, listed);
    }

    void arrange() {
        if (Runners.isJunit3(runner)) {
            // A suite() method lists its tests in an order of the author's.
            if (!Reflect.isA(runner, "org.junit.internal.runners.SuiteMethod")) {
                arrangeJunit3(Reflect.call(runner, "getTest"));
            }
        } else if (Runners.classOf(runner) != null && !DeclaredOrder.isOn(Runners.classOf(runner))) {
            // The suite without a class is the driver's own, and in order already.
            List<Object> sorted = Pass.sorted(Runners.children(runner), child -> placeOf(Runners.describe(runner, child)));
            if (Reflect.field(runner, CHILDREN) == null) {
                UNKEPT.put(runner, sorted);
            } else {
                Reflect.setField(runner, sorted, CHILDREN);
            }
        }
    }

    private void arrangeJunit3(Object test) {
        if (Reflect.isA(test, "junit.framework.TestSuite")) {
            @SuppressWarnings("unchecked")
            List<Object> tests = (List<Object>) Reflect.field(test, "fTests");
            Collections.copy(tests, Pass.sorted(tests, each -> placeOf(Reflect.callStatic(runner.getClass(), "makeDescription", each))));
        }
    }

    private int placeOf(Object description) {
        List<?> children = Descriptions.children(description);
        int place = children.isEmpty() ? pass.placeOf(Descriptions.subject(description, Junit4Run.FRAMEWORK, null)) : Pass.LAST;
        for (Object child : children) {
            place = Math.min(place, placeOf(child));
        }
        return place;
    }
}
