package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.Reflect;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** The state behind the fields of a test. It outlives the test if a container shares a bean, or the framework its instance. */
final class HeldRoots {
    private HeldRoots() {}

    /** An object of the project gives its own fields, since other tests may hold it under other names. */
    static List<Root> of(Object test) {
        List<Root> roots = new ArrayList<>();
        for (Field field : Parts.fieldsOf(test.getClass())) {
            Object value = field.isSynthetic() ? test : behindProxy(Reflect.read(field, test));
            if (value == null || value instanceof Enum<?> || Values.isJdk(value.getClass())) {
                roots.add(root(field, test));
            } else if (value != test && StaticField.isInFolder(value.getClass())) {
                for (Field own : Parts.fieldsOf(value.getClass())) {
                    if (!own.isSynthetic() && !own.getDeclaringClass().getName().matches(".*\\$(\\$|MockitoMock).*")) {
                        roots.add(root(own, value));
                    }
                }
            }
        }
        return roots;
    }

    private static Root root(Field field, Object holder) {
        return new Root(field.getDeclaringClass().getName() + "." + field.getName(), "held",
                () -> Reflect.read(field, holder), old -> Reflect.write(field, holder, old));
    }

    /** Only a target that is always the same one: asking for another could create it. */
    private static Object behindProxy(Object value) {
        if (value == null || !Values.isA(value, "org.springframework.aop.framework.Advised")) {
            return value;
        }
        Object source = Reflect.call(value, "getTargetSource");
        return Reflect.isA(source, "org.springframework.aop.target.SingletonTargetSource") ? Reflect.call(source, "getTarget") : value;
    }
}
