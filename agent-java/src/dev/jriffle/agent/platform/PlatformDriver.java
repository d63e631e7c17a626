package dev.jriffle.agent.platform;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Subject;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Runs classes with the JUnit Platform. A launcher runs one engine after another, so where the classes
 * go back to an earlier engine, the rest of them waits for another launch.
 */
public final class PlatformDriver {
    /** The first launch of some classes, until it has ended. */
    private static volatile PlatformDriver probing;

    private final List<Class<?>> classes;
    /** The IDs of the engines, in the order in which the launcher asks them. */
    private final List<Object> engines = new ArrayList<>();
    /** For each root that has a selected test, the index of its first engine. */
    private final Map<String, Integer> engineOfRoot = new HashMap<>();

    private PlatformDriver(List<Class<?>> classes) {
        this.classes = classes;
    }

    public static void run(List<Class<?>> classes, ClassLoader loader) {
        PlatformDriver driver = new PlatformDriver(classes);
        probing = driver;
        launch(classes, loader);
        probing = null;
        List<List<Class<?>>> launches = driver.launches();
        for (List<Class<?>> later : launches.subList(1, launches.size())) {
            launch(later, loader);
        }
    }

    /** The launcher's discovery has found a selected test. */
    static void found(Object descriptor, Subject subject) {
        PlatformDriver driver = probing;
        if (driver != null) {
            Object engine = PlatformNode.segmentsOf(descriptor).get(0);
            if (!driver.engines.contains(engine)) {
                driver.engines.add(engine);
            }
            driver.engineOfRoot.putIfAbsent(subject.root, driver.engines.indexOf(engine));
        }
    }

    /** Takes from an engine that has started the classes that wait for a later launch. */
    static void postpone(Object engine, PlatformNode node) {
        PlatformDriver driver = probing;
        if (driver == null) {
            return;
        }
        Set<String> waiting = new HashSet<>();
        for (Class<?> type : driver.classes.subList(driver.launches().get(0).size(), driver.classes.size())) {
            waiting.add(type.getName());
        }
        PlatformOrder.modifiableChildren(engine).removeIf(child -> {
            Subject subject = node.child(child).subject;
            return subject != null && waiting.contains(subject.root);
        });
    }

    private List<List<Class<?>>> launches() {
        List<List<Class<?>>> launches = new ArrayList<>();
        int previous = 0;
        for (Class<?> type : classes) {
            int engine = engineOfRoot.getOrDefault(type.getName(), previous);
            if (launches.isEmpty() || engine < previous) {
                launches.add(new ArrayList<Class<?>>());
            }
            launches.get(launches.size() - 1).add(type);
            previous = engine;
        }
        return launches;
    }

    private static void launch(List<Class<?>> classes, ClassLoader loader) {
        List<Object> selectors = new ArrayList<>();
        for (Class<?> type : classes) {
            selectors.addAll(Selectors.of(type, loader));
        }
        Object builder = Reflect.callStatic(Reflect.type("org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder", loader), "request");
        Object request = Reflect.call(Reflect.call(builder, "selectors", selectors), "build");
        Object launcher = Reflect.callStatic(Reflect.type("org.junit.platform.launcher.core.LauncherFactory", loader), "create");
        Reflect.call(launcher, "execute", request, Array.newInstance(Reflect.type("org.junit.platform.launcher.TestExecutionListener", loader), 0));
    }
}
