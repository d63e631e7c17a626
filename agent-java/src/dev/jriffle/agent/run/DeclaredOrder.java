package dev.jriffle.agent.run;

import dev.jriffle.agent.jvm.Annotations;
import dev.jriffle.agent.jvm.Hierarchy;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Subject;
import java.lang.annotation.Annotation;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the classes that declare the order of their tests. Those tests may rely on it, so no pass changes it. */
public final class DeclaredOrder {
    /** By the name of the class. */
    private static final Map<String, Boolean> KNOWN = new ConcurrentHashMap<>();

    private DeclaredOrder() {}

    /** For an order that only the framework's hooks can see. */
    public static void note(Subject itsClass) {
        KNOWN.put(itsClass.className, true);
    }

    static boolean holdsFor(Subject test) {
        if (test.method == null) {
            return false;
        }
        if (!KNOWN.containsKey(test.className)) {
            KNOWN.putIfAbsent(test.className, isOn(test.type));
        }
        return KNOWN.get(test.className);
    }

    /** @param type may be null */
    public static boolean isOn(Class<?> type) {
        for (Class<?> member : Hierarchy.of(type)) {
            for (Annotation annotation : Annotations.on(member)) {
                if (declares(annotation)) {
                    return true;
                }
            }
        }
        // Jupiter's @Nested classes take the order of the class around them.
        return type != null && type.getEnclosingClass() != null && isOn(type.getEnclosingClass());
    }

    /** @param orderer the name of one of Jupiter's orderer classes */
    public static boolean isFixedBy(String orderer) {
        return !orderer.trim().endsWith("Orderer$Random");
    }

    private static boolean declares(Annotation annotation) {
        switch (annotation.annotationType().getName()) {
            case "org.junit.jupiter.api.TestMethodOrder":
            case "org.junit.jupiter.api.TestClassOrder":
                return isFixedBy(((Class<?>) Reflect.call(annotation, "value")).getName());
            case "org.junit.FixMethodOrder":
                // That sorter asks for whatever order the JVM has.
                return !Reflect.call(annotation, "value").toString().equals("JVM");
            case "org.junit.runner.OrderWith":
            case "org.junit.runners.Suite$SuiteClasses":
            case "spock.lang.Stepwise":
                return true;
            default:
                return false;
        }
    }
}
