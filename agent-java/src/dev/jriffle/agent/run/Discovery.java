package dev.jriffle.agent.run;

import dev.jriffle.agent.protocol.Events;
import java.util.ArrayList;
import java.util.List;

/** Brackets the code of a test class that a framework runs while it looks for tests, since that code can end the JVM. */
public final class Discovery {
    /** The classes that this thread is building. A nested run's are null. */
    private static final ThreadLocal<List<Class<?>>> BUILDING = new ThreadLocal<List<Class<?>>>() {
        @Override
        protected List<Class<?>> initialValue() {
            return new ArrayList<>();
        }
    };

    private Discovery() {}

    /**
     * {@link #left} must follow.
     *
     * @param type null if there is nothing to report
     */
    public static void enter(Class<?> type) {
        List<Class<?>> stack = BUILDING.get();
        // JUnit 4 asks one builder after another for the same class.
        boolean reports = type != null && !stack.contains(type);
        stack.add(reports ? type : null);
        if (reports) {
            Events.discovering(type);
        }
    }

    /** An {@code around} rule passes no arguments, so another hook has called {@link #enter}. */
    public static void entered() {}

    public static void left() {
        List<Class<?>> stack = BUILDING.get();
        if (!stack.isEmpty() && stack.remove(stack.size() - 1) != null) {
            Events.discovered();
        }
    }
}
