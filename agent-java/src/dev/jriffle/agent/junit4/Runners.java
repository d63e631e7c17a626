package dev.jriffle.agent.junit4;

import dev.jriffle.agent.jvm.Reflect;
import java.util.Collection;

/** Reads the two kinds of runner that JUnit 4's own code is made of. */
final class Runners {
    private Runners() {}

    static boolean isParent(Object runner) {
        return Reflect.isA(runner, "org.junit.runners.ParentRunner");
    }

    static boolean isJunit3(Object runner) {
        return Reflect.isA(runner, "org.junit.internal.runners.JUnit38ClassRunner");
    }

    /** Null for a suite that has no class. */
    static Class<?> classOf(Object parent) {
        return (Class<?>) Reflect.call(Reflect.call(parent, "getTestClass"), "getJavaClass");
    }

    static Collection<?> children(Object parent) {
        return (Collection<?>) Reflect.call(parent, "getFilteredChildren");
    }

    static Object describe(Object parent, Object child) {
        return Reflect.call(parent, "describeChild", child);
    }
}
