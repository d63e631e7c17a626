package dev.jriffle.agent.gate;

import dev.jriffle.agent.jvm.Reflect;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The fields of a Maven goal, which can be changed and put back. One that this version lacks is passed over. */
final class Parameters {
    private final Object mojo;
    private final List<Field> fields = new ArrayList<>();
    private final Map<Field, Object> first = new HashMap<>();

    Parameters(Object mojo) {
        this.mojo = mojo;
        for (Class<?> type = mojo.getClass(); type != Object.class; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    fields.add(field);
                }
            }
        }
    }

    boolean has(String name) {
        return fields.stream().anyMatch(field -> field.getName().equals(name));
    }

    void set(String name, Object value) {
        fields.stream().filter(field -> field.getName().equals(name)).forEach(field -> set(field, value));
    }

    private void set(Field field, Object value) {
        if (!first.containsKey(field)) {
            first.put(field, Reflect.read(Reflect.opened(field), mojo));
        }
        Reflect.write(field, mojo, value);
    }

    /** The goal would say that the tests are skipped, after they have run. */
    void silence() throws ReflectiveOperationException {
        for (Field field : fields) {
            Class<?> type = field.getType();
            if (type.isInterface() && type.getSimpleName().matches("Log|Logger")) {
                set(field, silent(type));
            } else if (type.getSimpleName().equals("PluginConsoleLogger")) {
                Constructor<?> around = type.getConstructors()[0];
                set(field, around.newInstance(silent(around.getParameterTypes()[0])));
            }
        }
    }

    private static Object silent(Class<?> logger) {
        return Proxy.newProxyInstance(logger.getClassLoader(), new Class<?>[] {logger},
                (proxy, method, arguments) -> method.getReturnType() == boolean.class ? false : null);
    }

    void restore() {
        first.forEach((field, value) -> Reflect.write(field, mojo, value));
    }
}
