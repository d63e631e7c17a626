package dev.jriffle.agent.footprint;

import dev.jriffle.agent.footprint.Footprint.Use;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Subject;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Two test classes that were handed the same object have the same fixture, although that object may be a library's. */
final class Injections {
    /** An instance of each test class that is open. */
    private static final Map<Subject, Object> INSTANCES = new ConcurrentHashMap<>();
    /** With the test class whose fixture they are from. */
    private static final Map<WeakReference<Object>, String> HANDED_OUT = new ConcurrentHashMap<>();

    private Injections() {}

    static void used(Object object) {
        Subject testClass = Footprints.current;
        if (testClass != null && object.getClass() == testClass.type) {
            INSTANCES.put(testClass, object);
        }
    }

    static void closed(Subject testClass, boolean hasBuilt) {
        Object instance = INSTANCES.remove(testClass);
        if (instance == null || !hasBuilt && HANDED_OUT.isEmpty()) {
            return;
        }
        HANDED_OUT.keySet().removeIf(known -> known.get() == null);
        for (Object value : injectedInto(instance)) {
            HANDED_OUT.forEach((known, lender) -> {
                if (known.get() == value) {
                    Footprints.note(Use.borrowed, lender);
                }
            });
            if (hasBuilt) {
                HANDED_OUT.put(new WeakReference<>(value), testClass.className);
            }
        }
    }

    /** The values of its fields that have any annotation. Those of the JDK's classes may be the same by chance. */
    private static List<Object> injectedInto(Object instance) {
        List<Object> values = new ArrayList<>();
        try {
            for (Class<?> type = instance.getClass(); Traced.OWN.containsKey(type.getName()); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    boolean isSettable = (field.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) == 0;
                    Object value = isSettable && field.getDeclaredAnnotations().length > 0 ? Reflect.read(Reflect.opened(field), instance) : null;
                    if (value != null && value.getClass().getClassLoader() != null && !(value instanceof Enum)) {
                        values.add(value);
                    }
                }
            }
        } catch (LinkageError | RuntimeException e) {
            // With less to go by, more classes count as sharing.
        }
        return values;
    }
}
