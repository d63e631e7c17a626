package dev.jriffle.agent;

import dev.jriffle.agent.junit4.Junit4Run;
import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.agent.jvm.Stderr;
import dev.jriffle.agent.platform.PlatformNode;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Failures;
import dev.jriffle.agent.protocol.Selection;
import dev.jriffle.agent.protocol.Session;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.run.Running;
import dev.jriffle.agent.testng.TestNgHooks;
import dev.jriffle.agent.testng.TestNgRun;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Runs the session's {@code classes} without a build tool. The hooks select and report, as they do under one. */
public final class Driver {
    private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();

    private Driver() {}

    public static void main(String[] arguments) {
        if (Startup.instrumentation() == null || !Session.has("classes")) {
            throw Stderr.halt("the driver needs -javaagent, and -Djriffle.session with a list of classes");
        }
        try {
            setProperties();
            Events.announce();
            for (Map.Entry<String, List<Class<?>>> group : load().entrySet()) {
                run(group.getKey(), group.getValue());
            }
        } catch (Throwable e) {
            String trace = Failures.trace(e instanceof Reflect.Thrown ? e.getCause() : e);
            // An OutOfMemoryError ends the platform's whole run. The test that is left open takes the blame.
            if (Running.any()) {
                Stderr.say(trace);
            } else {
                Events.error("the driver cannot run the tests: " + trace);
            }
        }
        // Tests leave threads behind.
        System.exit(0);
    }

    private static void setProperties() throws IOException {
        if (!Session.has("launch.properties")) {
            return;
        }
        Properties properties = new Properties();
        byte[] text = Bytes.of(new File(Session.folder(), "launch.properties"));
        properties.load(new StringReader(new String(text, StandardCharsets.UTF_8)));
        if ("true".equals(properties.remove("jriffle.assertions"))) {
            LOADER.setDefaultAssertionStatus(true);
        }
        for (String name : properties.stringPropertyNames()) {
            System.setProperty(name, properties.getProperty(name));
        }
    }

    /** The classes of each framework, in the order of the list. */
    private static Map<String, List<Class<?>>> load() {
        Map<String, List<Class<?>>> groups = new LinkedHashMap<>();
        for (String line : Session.list("classes")) {
            int space = line.indexOf(' ');
            if (space < 0) {
                throw new IllegalArgumentException("expected FRAMEWORK ROOT-CLASS in the list of classes, not " + line);
            }
            String framework = line.substring(0, space);
            Subject subject = Subject.ofClass(framework, null, line.substring(space + 1), null);
            if (Selection.skips(subject)) {
                continue;
            }
            try {
                Class<?> type = Class.forName(subject.className, false, LOADER);
                // A signature that names a missing class would end the discovery of all classes.
                type.getDeclaredMethods();
                groups.putIfAbsent(framework, new ArrayList<Class<?>>());
                groups.get(framework).add(type);
            } catch (ClassNotFoundException | LinkageError e) {
                Running.failClass(subject, e);
            }
        }
        return groups;
    }

    private static void run(String framework, List<Class<?>> classes) {
        switch (framework) {
            case PlatformNode.FRAMEWORK:
                runPlatform(classes);
                break;
            case Junit4Run.FRAMEWORK:
                Reflect.call(Reflect.create(type("org.junit.runner.JUnitCore")), "run", (Object) classes.toArray(new Class<?>[0]));
                break;
            case TestNgRun.FRAMEWORK:
                runTestNg(classes);
                break;
            default:
                throw new IllegalArgumentException("unknown framework " + framework);
        }
    }

    private static void runPlatform(List<Class<?>> classes) {
        List<Object> selectors = new ArrayList<>();
        for (Class<?> type : classes) {
            selectors.add(Reflect.callStatic(type("org.junit.platform.engine.discovery.DiscoverySelectors"), "selectClass", type));
        }
        Object builder = Reflect.callStatic(type("org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder"), "request");
        Object request = Reflect.call(Reflect.call(builder, "selectors", selectors), "build");
        Object launcher = Reflect.callStatic(type("org.junit.platform.launcher.core.LauncherFactory"), "create");
        Reflect.call(launcher, "execute", request, Array.newInstance(type("org.junit.platform.launcher.TestExecutionListener"), 0));
    }

    /** TestNG runs nothing if it cannot build one class, so it starts again without that one. */
    private static void runTestNg(List<Class<?>> classes) {
        while (!classes.isEmpty()) {
            Object testNg = Reflect.create(type("org.testng.TestNG"));
            Reflect.call(testNg, "setUseDefaultListeners", false);
            Reflect.call(testNg, "setVerbose", 0);
            Reflect.call(testNg, "setTestClasses", (Object) classes.toArray(new Class<?>[0]));
            try {
                Reflect.call(testNg, "run");
                return;
            } catch (Reflect.Thrown e) {
                Class<?> broken = TestNgHooks.takeLastInstantiated();
                if (!classes.remove(broken)) {
                    throw e;
                }
                Subject subject = Subject.ofClass(TestNgRun.FRAMEWORK, null, broken.getName(), broken);
                // The hook has reported a failed initializer already.
                if (!Failures.isFromInitializer(e.getCause(), broken) && Selection.mayHaveTests(subject)) {
                    Running.failClass(subject, e.getCause());
                }
            }
        }
    }

    private static Class<?> type(String name) {
        return Reflect.type(name, LOADER);
    }
}
