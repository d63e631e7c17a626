package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.Hierarchy;
import dev.jriffle.agent.jvm.Origins;
import dev.jriffle.agent.jvm.Reflect;
import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A static field, as some code refers to it. */
final class StaticField {
    /** Code may reach one field through several subclasses. */
    private static final Map<String, Root> ROOTS = new ConcurrentHashMap<>();

    /** The tracker's epoch in which it needs no further look. */
    volatile int seenIn;

    private final String name;
    private volatile boolean isResolved;
    private volatile Root root;

    StaticField(String name) {
        this.name = name;
    }

    /** None for a class from a folder, whose own hooks tell reads from writes. */
    static List<StaticField> ofLibrary(Class<?> type) {
        List<StaticField> fields = new ArrayList<>();
        try {
            for (Field field : isInFolder(type) ? new Field[0] : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    fields.add(new StaticField(field.getName()));
                }
            }
        } catch (LinkageError e) {
            // The type of a field is missing, so none can be read.
        }
        return fields;
    }

    static boolean isInFolder(Class<?> type) {
        String origin = Origins.of(type);
        return origin != null && new File(origin).isDirectory();
    }

    /** They keep their numbers, which the hooks in libraries still pass. */
    static void forget(StaticField[] fields) {
        ROOTS.clear();
        for (int i = 0; i < fields.length && fields[i] != null; i++) {
            fields[i] = new StaticField(fields[i].name);
        }
    }

    /** Initializes the field's class, as the access is about to. Null if there is nothing to follow, or not yet. */
    Root root(Class<?> through) {
        if (isResolved) {
            return root;
        }
        Field field = find(through);
        if (field != null) {
            Class<?> owner = field.getDeclaringClass();
            if (isInitializing(owner)) {
                return null;
            }
            Object value = Reflect.read(field, null);
            if (!Modifier.isFinal(field.getModifiers()) || !Values.isConstant(value) && !isLogger(value)) {
                String whose = isInFolder(owner) ? "project" : "library";
                root = ROOTS.computeIfAbsent(owner.getName() + "." + name,
                        full -> new Root(full, whose, () -> Reflect.read(field, null), old -> Reflect.write(field, null, old)));
            }
        }
        isResolved = true;
        return root;
    }

    private Field find(Class<?> through) {
        for (Class<?> type : Hierarchy.of(through)) {
            try {
                return Values.isJdk(type) ? null : Reflect.opened(type.getDeclaredField(name));
            } catch (NoSuchFieldException e) {
                continue;
            } catch (LinkageError | RuntimeException e) {
                return null;
            }
        }
        return null;
    }

    /** Every logger leads to the same large graph, which each test changes. */
    private static boolean isLogger(Object value) {
        return value.getClass().getName().matches("(java|org|ch)\\..*(log|slf4j).*(Logger|LoggerAdapter|Log)");
    }

    private static boolean isInitializing(Class<?> type) {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getMethodName().equals("<clinit>") && frame.getClassName().equals(type.getName())) {
                return true;
            }
        }
        return false;
    }
}
