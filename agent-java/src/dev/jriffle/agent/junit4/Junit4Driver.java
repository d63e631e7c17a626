package dev.jriffle.agent.junit4;

import dev.jriffle.agent.jvm.Reflect;
import java.util.List;

/** Runs classes with JUnit 4. */
public final class Junit4Driver {
    private Junit4Driver() {}

    public static void run(List<Class<?>> classes, ClassLoader loader) {
        Object core = Reflect.create(Reflect.type("org.junit.runner.JUnitCore", loader));
        Reflect.call(core, "run", (Object) classes.toArray(new Class<?>[0]));
    }
}
