package dev.jriffle.agent.junit4;

import dev.jriffle.agent.jvm.Hierarchy;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Selection;
import dev.jriffle.agent.protocol.Subject;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Names the tests behind JUnit 4's descriptions, for JUnit 4 itself and for the vintage engine. */
public final class Descriptions {
    /** The test that JUnit makes up for a class that it cannot run. */
    private static final String INITIALIZATION_ERROR = "initializationError";

    /** For each method, the number of each invocation by its display name. */
    private static final Map<String, Map<String, Integer>> NUMBERS = new HashMap<>();

    private Descriptions() {}

    /** @param root null if the description's class is its own */
    public static Subject subject(Object description, String framework, String root) {
        String className = Reflect.text(description, "getClassName");
        // Description.getTestClass would run the static initializer.
        Class<?> type = Reflect.find(className, Thread.currentThread().getContextClassLoader());
        if (type == null) {
            type = Reflect.find(className, description.getClass().getClassLoader());
        }
        Subject owner = Subject.ofClass(framework, root, className, type);
        String display = Reflect.text(description, "getMethodName");
        if (display == null || display.equals(INITIALIZATION_ERROR)) {
            return owner;
        }
        String method = methodIn(display, type);
        if (method.equals(display)) {
            return owner.test(method, "", display);
        }
        Subject test = owner.test(method, "[" + numberOf(className + "#" + method, display) + "]", display);
        return test.withRow(Junit4Rows.of(description, display.startsWith(method) ? display.substring(method.length()) : display));
    }

    /** The categories of a test and of its class, with their supertypes, which JUnit counts too. */
    static List<String> categories(Object description, Class<?> type) {
        List<Annotation> annotations = new ArrayList<>();
        for (Object annotation : (Collection<?>) Reflect.call(description, "getAnnotations")) {
            annotations.add((Annotation) annotation);
        }
        if (type != null) {
            Collections.addAll(annotations, type.getAnnotations());
        }
        List<String> names = new ArrayList<>();
        for (Annotation annotation : annotations) {
            if (annotation != null && annotation.annotationType().getName().equals("org.junit.experimental.categories.Category")) {
                for (Class<?> category : (Class<?>[]) Reflect.call(annotation, "value")) {
                    Hierarchy.of(category).forEach(each -> names.add(each.getName()));
                }
            }
        }
        return names;
    }

    static List<?> children(Object description) {
        return (List<?>) Reflect.call(description, "getChildren");
    }

    /** Numbers the invocations in the order of the tree, which parallel threads do not keep. */
    public static void number(Object description) {
        List<?> children = children(description);
        if (children.isEmpty()) {
            subject(description, "", null);
        }
        for (Object child : children) {
            number(child);
        }
    }

    public static synchronized void forgetCases() {
        NUMBERS.clear();
        Junit4Rows.forget();
    }

    /** For a leaf: a test, or a class whose tests are unknown. */
    public static boolean isSelected(Subject leaf) {
        return leaf.method == null ? Selection.mayHaveTests(leaf) : Selection.selects(leaf);
    }

    /** Parameterized writes {@code c[0]}; JUnitParams {@code c(1, 2) [0]}, and formerly {@code [0] 1, 2 (c)}. */
    static String methodIn(String display, Class<?> type) {
        int bracket = display.indexOf('[');
        int parenthesis = display.indexOf('(');
        if (bracket == 0 && parenthesis > 0 && display.endsWith(")")) {
            return display.substring(display.lastIndexOf('(') + 1, display.length() - 1);
        }
        String method = bracket > 0 ? display.substring(0, bracket).trim() : display;
        // Kotlin allows parentheses in the name of a method.
        boolean hasArguments = parenthesis > 0 && parenthesis < method.length() && type != null && !hasMethod(type, method);
        return hasArguments ? method.substring(0, parenthesis).trim() : method;
    }

    private static boolean hasMethod(Class<?> type, String name) {
        for (Method method : type.getMethods()) {
            if (method.getName().equals(name)) {
                return true;
            }
        }
        return false;
    }

    private static synchronized int numberOf(String method, String display) {
        Map<String, Integer> numbers = NUMBERS.get(method);
        if (numbers == null) {
            numbers = new HashMap<>();
            NUMBERS.put(method, numbers);
        }
        numbers.putIfAbsent(display, numbers.size());
        return numbers.get(display);
    }
}
