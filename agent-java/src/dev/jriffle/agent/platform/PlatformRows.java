package dev.jriffle.agent.platform;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Rows;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;

/** The rows of the JUnit Platform's templates and dynamic tests. */
final class PlatformRows {
    private PlatformRows() {}

    /**
     * Null if the case has nothing but its number to go by.
     *
     * @param outer the row of the case that this one lies in, or empty outside any
     */
    static String of(Object descriptor, String display, String outer) {
        String own = outer == null ? "" : ownRow(descriptor, display);
        return own.isEmpty() ? null : outer.isEmpty() ? own : outer + " / " + own;
    }

    private static String ownRow(Object descriptor, String display) {
        Object context = descriptor.getClass().getName().startsWith("org.junit.jupiter.") ? Reflect.field(descriptor, "invocationContext") : null;
        if (Reflect.isA(context, "org.junit.jupiter.engine.extension.RepeatedTestInvocationContext")) {
            return "";
        }
        if (context == null || !context.getClass().getName().startsWith("org.junit.jupiter.params.")) {
            return Rows.ofDisplay(display, null);
        }
        // From Jupiter 5.12 on, the array is wrapped.
        Object held = Reflect.field(context, "consumedArguments", "arguments");
        Object arguments = held == null || held instanceof Object[] ? held : Reflect.field(held, "consumed");
        if (arguments != null && Rows.prefersArguments((Object[]) arguments)) {
            return Rows.ofArguments((Object[]) arguments);
        }
        return Rows.ofDisplay(display, formatOf(descriptor, context.getClass().getClassLoader()));
    }

    /** The {@code name} of the method's {@code @ParameterizedTest}, or null. */
    private static String formatOf(Object descriptor, ClassLoader loader) {
        Method method = PlatformNode.methodOf(descriptor);
        Class<?> marker = Reflect.type("org.junit.jupiter.params.ParameterizedTest", loader);
        Annotation annotation = method == null ? null : method.getAnnotation(marker.asSubclass(Annotation.class));
        return annotation == null ? null : Reflect.text(annotation, "name");
    }
}
