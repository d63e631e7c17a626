package dev.jriffle.agent.driver;

import dev.jriffle.agent.junit4.Junit4Driver;
import dev.jriffle.agent.junit4.Junit4Run;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.RuntimeLink;
import dev.jriffle.agent.platform.PlatformDriver;
import dev.jriffle.agent.platform.PlatformNode;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Pass;
import dev.jriffle.agent.protocol.Selection;
import dev.jriffle.agent.protocol.Session;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.run.Running;
import dev.jriffle.agent.testng.TestNgDriver;
import dev.jriffle.agent.testng.TestNgRun;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Properties;

/** Runs the plan's steps. The hooks select, order and report the tests, as they do under a build tool. */
public final class Steps {
    private final ClassLoader loader;

    private Steps(ClassLoader loader) {
        this.loader = loader;
    }

    public static void run(ClassLoader loader) {
        if (Session.plan().has("assertions")) {
            ClassLoader.getSystemClassLoader().setDefaultAssertionStatus(true);
            loader.setDefaultAssertionStatus(true);
        }
        Events.announce();
        for (Pass pass : Pass.cut(Session.plan().all("step"))) {
            if (Pass.current() != null) {
                RuntimeLink.repeating();
            }
            pass.begin();
            new Steps(loader).run(pass.roots());
        }
        Pass.endAll();
        Events.done();
    }

    public static void setProperties() throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(String.join("\n", Session.plan().values("property"))));
        for (String name : properties.stringPropertyNames()) {
            System.setProperty(name, properties.getProperty(name));
        }
    }

    /** Neighbours of one framework share a run. */
    private void run(Collection<Pass.Root> roots) {
        String framework = null;
        List<Class<?>> classes = new ArrayList<>();
        for (Pass.Root root : roots) {
            if (!root.framework.equals(framework)) {
                run(framework, classes);
                framework = root.framework;
                classes = new ArrayList<>();
            }
            Class<?> type = load(root);
            if (type != null) {
                classes.add(type);
            }
        }
        run(framework, classes);
    }

    /** Null if the class is skipped, or fails because it cannot be loaded. */
    private Class<?> load(Pass.Root root) {
        Subject subject = Subject.ofClass(root.framework, null, root.className, Reflect.find(root.className, loader));
        if (Selection.skips(subject)) {
            return null;
        }
        try {
            Class<?> type = Class.forName(root.className, false, loader);
            // A signature that names a missing class would end the discovery of all classes.
            type.getDeclaredMethods();
            return type;
        } catch (ClassNotFoundException | LinkageError e) {
            Running.failClass(Subject.ofClass(root.framework, null, root.className, null), e);
            return null;
        }
    }

    private void run(String framework, List<Class<?>> classes) {
        if (classes.isEmpty()) {
            return;
        }
        switch (framework) {
            case PlatformNode.FRAMEWORK:
                PlatformDriver.run(classes, loader);
                break;
            case Junit4Run.FRAMEWORK:
                Junit4Driver.run(classes, loader);
                break;
            case TestNgRun.FRAMEWORK:
                TestNgDriver.run(classes, loader);
                break;
            default:
                throw new IllegalArgumentException("unknown framework " + framework);
        }
    }
}
