package dev.jriffle.agent.platform;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Pass;
import dev.jriffle.agent.protocol.PerPlan;
import dev.jriffle.agent.protocol.Subject;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells the launcher what to discover. A plan that repeats each test has a pass for each, which must not discover a whole class. */
final class Selectors {
    private static final PerPlan<Selectors> CURRENT = new PerPlan<Selectors>() {
        @Override
        protected Selectors create() {
            return new Selectors();
        }
    };

    /** The overloads behind each step's name, for Jupiter's methods that lie directly in their root. */
    private final Map<String, Set<Method>> methods = new HashMap<>();
    /** The roots that another engine has a share in. */
    private final Set<String> mixed = new HashSet<>();

    private Selectors() {}

    /** A discovery has come upon a test, which may be selected or not. */
    static void discovered(Object descriptor, Subject test) {
        Selectors known = CURRENT.get();
        Method method = PlatformNode.methodOf(descriptor);
        if (method == null) {
            known.mixed.add(test.root);
        } else if (test.className.equals(test.root)) {
            known.methods.computeIfAbsent(test.name(), name -> new LinkedHashSet<>()).add(method);
        }
    }

    /** Those for the steps of the current pass that run in {@code root}. */
    static List<Object> of(Class<?> root, ClassLoader loader) {
        Class<?> factory = Reflect.type("org.junit.platform.engine.discovery.DiscoverySelectors", loader);
        Selectors known = CURRENT.get();
        List<String> steps = Pass.current().stepsIn(root.getName());
        if (known.mixed.contains(root.getName()) || !known.methods.keySet().containsAll(steps)) {
            return Collections.singletonList(Reflect.callStatic(factory, "selectClass", root));
        }
        List<Object> selectors = new ArrayList<>();
        for (String step : steps) {
            for (Method method : known.methods.get(step)) {
                selectors.add(Reflect.callStatic(factory, "selectMethod", root, method));
            }
        }
        return selectors;
    }
}
