package dev.jriffle.conductor;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The {@link Threaded} methods of a test class, for either JUnit. */
final class ThreadedMethods {
    private ThreadedMethods() {}

    /** Conducts the threads of one test, and then runs its body. */
    static void conduct(Object instance, String test, Body body) throws IllegalAccessException {
        Conductor conductor = conductorOf(instance);
        for (Method method : of(instance.getClass())) {
            Threaded threaded = method.getAnnotation(Threaded.class);
            if (threaded.tests().length == 0 || Arrays.asList(threaded.tests()).contains(test)) {
                conductor.thread(threaded.value().isEmpty() ? method.getName() : threaded.value(), () -> call(method, instance));
            }
        }
        conductor.waitTillFinished();
        Beats.runAfter(conductor, body);
    }

    /** By name, since the order of reflection is open. An override stands for the method that it overrides. */
    static List<Method> of(Class<?> testClass) {
        List<Method> all = new ArrayList<>();
        for (Class<?> type = testClass; type != null; type = type.getSuperclass()) {
            all.addAll(Arrays.asList(type.getDeclaredMethods()));
        }
        // For the default methods of interfaces.
        all.addAll(Arrays.asList(testClass.getMethods()));
        Set<String> names = new HashSet<>();
        all.forEach(method -> names.add(method.getName()));

        Map<String, Method> threads = new TreeMap<>();
        for (Method method : all) {
            Threaded threaded = method.getAnnotation(Threaded.class);
            if (threaded == null || method.isBridge()) {
                continue;
            }
            String name = "@Threaded method " + method.getDeclaringClass().getName() + "." + method.getName();
            if (method.getParameterCount() > 0) {
                throw new IllegalArgumentException(name + " must take no parameters");
            }
            for (String test : threaded.tests()) {
                if (!names.contains(test)) {
                    throw new IllegalArgumentException(name + " is for the test \"" + test + "\", which does not exist");
                }
            }
            boolean isOverridable = (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0;
            threads.putIfAbsent(method.getName() + (isOverridable ? "" : " " + method.getDeclaringClass().getName()), method);
        }
        return new ArrayList<>(threads.values());
    }

    /** A field of the test holds the conductor if the test wants other settings or further threads. */
    private static Conductor conductorOf(Object instance) throws IllegalAccessException {
        Object found = null;
        for (Class<?> type = instance.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getType() == Conductor.class) {
                    field.setAccessible(true);
                    Object conductor = field.get(instance);
                    if (found != null && conductor != null && conductor != found) {
                        throw new IllegalArgumentException(instance.getClass().getName() + " has more than one Conductor field");
                    }
                    found = conductor == null ? found : conductor;
                }
            }
        }
        return found == null ? new Conductor() : (Conductor) found;
    }

    private static void call(Method method, Object instance) throws Throwable {
        method.setAccessible(true);
        try {
            method.invoke(instance);
        } catch (InvocationTargetException wrapped) {
            throw wrapped.getCause();
        }
    }
}
