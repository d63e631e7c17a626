package dev.jriffle.agent.testng;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Failures;
import dev.jriffle.agent.protocol.Selection;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.run.Running;
import java.util.List;

/** Runs classes with TestNG. */
public final class TestNgDriver {
    private TestNgDriver() {}

    /** TestNG runs nothing if it cannot build one class, so it starts again without that one. */
    public static void run(List<Class<?>> classes, ClassLoader loader) {
        while (!classes.isEmpty()) {
            Object testNg = Reflect.create(Reflect.type("org.testng.TestNG", loader));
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
                Subject subject = Subject.ofRoot(TestNgRun.FRAMEWORK, broken);
                // The hook has reported a failed initializer already.
                if (!Failures.isFromInitializer(e.getCause(), broken) && Selection.mayHaveTests(subject)) {
                    Running.failClass(subject, e.getCause());
                }
            }
        }
    }
}
