package dev.jriffle.agent.jvm;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Tells apart the tests of a class that share a name. */
public final class Overloads {
    /** The names that have more than one list of parameters. A method without annotations is a helper, and does not count. */
    private static final ClassValue<Set<String>> NAMES = new ClassValue<Set<String>>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            Map<String, String> seen = new HashMap<>();
            Set<String> overloaded = new HashSet<>();
            // The agent's own look must not count as a choice of the test's.
            RuntimeLink.pause();
            try {
                for (Class<?> member : Hierarchy.of(type)) {
                    for (Method method : member.getDeclaredMethods()) {
                        if (!method.isSynthetic() && method.getDeclaredAnnotations().length > 0) {
                            String earlier = seen.putIfAbsent(method.getName(), parametersOf(method));
                            if (earlier != null && !earlier.equals(parametersOf(method))) {
                                overloaded.add(method.getName());
                            }
                        }
                    }
                }
            } catch (LinkageError e) {
                // The runtime still tells such overloads apart, as it does the repeats of one test.
            } finally {
                RuntimeLink.resume();
            }
            return overloaded;
        }
    };

    private Overloads() {}

    /** The parameter types of a test that has an overload, and otherwise nothing. Either argument may be null. */
    public static String distinction(Class<?> type, Method test) {
        boolean matters = RuntimeLink.EXISTS && type != null && test != null && test.getParameterCount() > 0;
        return matters && NAMES.get(type).contains(test.getName()) ? parametersOf(test) : "";
    }

    private static String parametersOf(Method method) {
        return Arrays.toString(method.getParameterTypes());
    }
}
