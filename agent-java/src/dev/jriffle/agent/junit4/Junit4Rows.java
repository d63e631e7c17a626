package dev.jriffle.agent.junit4;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Rows;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The rows of JUnit 4's parameterized tests. A description holds no arguments, so they are noted as a runner starts. */
final class Junit4Rows {
    private static final String PARAMETERS = "org.junit.runners.Parameterized$Parameters";

    /** By description. */
    private static final Map<Object, String> NOTED = new ConcurrentHashMap<>();

    private Junit4Rows() {}

    static void note(Object runner) {
        if (!Reflect.isA(runner, "org.junit.runners.parameterized.BlockJUnit4ClassRunnerWithParameters")
                && !Reflect.isA(runner, "org.junit.runners.Parameterized$TestClassRunnerForParameters")) {
            return;
        }
        Object[] arguments = (Object[]) Reflect.field(runner, "parameters", "fParameters");
        String row = Rows.prefersArguments(arguments) ? Rows.ofArguments(arguments) : ofName(runner);
        for (Object child : Runners.children(runner)) {
            NOTED.put(Runners.describe(runner, child), row);
        }
    }

    /** @param suffix the display name without the name of the method */
    static String of(Object description, String suffix) {
        String noted = NOTED.get(description);
        return noted != null ? noted : Rows.ofDisplay(suffix, null);
    }

    static void forget() {
        NOTED.clear();
    }

    private static String ofName(Object runner) {
        Class<?> marker = Reflect.type(PARAMETERS, runner.getClass().getClassLoader());
        List<?> sources = (List<?>) Reflect.call(Reflect.call(runner, "getTestClass"), "getAnnotatedMethods", marker);
        String format = sources.isEmpty() ? null : Reflect.text(Reflect.call(sources.get(0), "getAnnotation", marker), "name");
        String name = Reflect.text(runner, "getName");
        return Rows.ofDisplay(name.startsWith("[") && name.endsWith("]") ? name.substring(1, name.length() - 1) : name, format);
    }
}
