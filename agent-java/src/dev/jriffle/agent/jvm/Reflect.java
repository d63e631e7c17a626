package dev.jriffle.agent.jvm;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Calls the test frameworks, which the boot class loader cannot link against. */
public final class Reflect {
    private static final Members<Method> METHODS = new Members<>();
    private static final Members<Optional<Field>> FIELDS = new Members<>();

    /** What has been looked up in each class, by name. */
    private static final class Members<T> extends ClassValue<Map<String, T>> {
        @Override
        protected Map<String, T> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    }

    /** What a method that was called by reflection threw. */
    public static final class Thrown extends RuntimeException {
        private static final long serialVersionUID = 1;

        Thrown(Throwable cause) {
            // The cause may be a test's, whose getMessage can throw.
            super(cause.getClass().getName(), cause);
        }
    }

    /** The handler of a proxy. Its other methods do nothing, and answer true where they must answer. */
    public abstract static class Listener implements InvocationHandler {
        /** Null leaves the answer to this class. */
        protected abstract Object on(String method, Object[] arguments);

        @Override
        public final Object invoke(Object proxy, Method method, Object[] arguments) {
            switch (method.getName()) {
                case "equals":
                    return proxy == arguments[0];
                case "hashCode":
                    return getClass().getName().hashCode();
                case "toString":
                    return "jriffle";
                default:
                    Object answer = on(method.getName(), arguments);
                    return answer == null && method.getReturnType() == boolean.class ? Boolean.TRUE : answer;
            }
        }

        public final Object as(ClassLoader loader, String... interfaces) {
            Class<?>[] types = new Class<?>[interfaces.length];
            for (int i = 0; i < types.length; i++) {
                types[i] = type(interfaces[i], loader);
            }
            return Proxy.newProxyInstance(loader, types, this);
        }
    }

    private Reflect() {}

    /** Does not initialize the class. Null if it cannot be loaded. */
    public static Class<?> find(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }

    public static Class<?> type(String name, ClassLoader loader) {
        Class<?> type = find(name, loader);
        if (type == null) {
            throw new IllegalStateException(name + " is not on the class path");
        }
        return type;
    }

    public static boolean isA(Object object, String className) {
        for (Class<?> type = object == null ? null : object.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(className)) {
                return true;
            }
        }
        return false;
    }

    /** Calls the method of that name that accepts the arguments, whatever its access. */
    public static Object call(Object target, String name, Object... arguments) {
        return invoke(target.getClass(), target, name, arguments);
    }

    public static Object callStatic(Class<?> type, String name, Object... arguments) {
        return invoke(type, null, name, arguments);
    }

    public static String text(Object target, String name) {
        return (String) call(target, name);
    }

    /** Calls the public constructor that accepts the arguments. */
    public static Object create(Class<?> type, Object... arguments) {
        try {
            for (Constructor<?> constructor : type.getConstructors()) {
                if (accepts(constructor, arguments)) {
                    return constructor.newInstance(arguments);
                }
            }
            throw new NoSuchMethodException();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot create a " + type.getName(), e);
        }
    }

    public static Object staticField(Class<?> type, String name) {
        return read(findField(type, name), null);
    }

    /**
     * The value of a field, whatever its access. Null if there is no such field.
     *
     * @param names the names that the field has in different versions
     */
    public static Object field(Object target, String... names) {
        return read(findField(target.getClass(), names), target);
    }

    public static void setField(Object target, Object value, String... names) {
        Field field = findField(target.getClass(), names);
        if (field == null) {
            throw new IllegalStateException(target.getClass().getName() + " has no field " + names[0]);
        }
        write(field, target, value);
    }

    public static void write(Field field, Object target, Object value) {
        try {
            field.set(target, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The field, made accessible. */
    public static Field opened(Field field) {
        Modules.openPackageOf(field.getDeclaringClass());
        field.setAccessible(true);
        return field;
    }

    public static Object read(Field field, Object target) {
        try {
            return field == null ? null : field.get(target);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Field findField(Class<?> type, String... names) {
        Map<String, Optional<Field>> known = FIELDS.get(type);
        for (String name : names) {
            if (!known.containsKey(name)) {
                known.put(name, lookUpField(type, name));
            }
            if (known.get(name).isPresent()) {
                return known.get(name).get();
            }
        }
        return null;
    }

    private static Optional<Field> lookUpField(Class<?> type, String name) {
        try {
            return Optional.of(opened(type.getDeclaredField(name)));
        } catch (NoSuchFieldException e) {
            return type.getSuperclass() == null ? Optional.<Field>empty() : lookUpField(type.getSuperclass(), name);
        }
    }

    private static Object invoke(Class<?> type, Object target, String name, Object[] arguments) {
        Map<String, Method> known = METHODS.get(type);
        Method method = known.get(name);
        if (method == null || !accepts(method, arguments)) {
            method = lookUp(type, name, arguments);
            known.put(name, method);
        }
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw new Thrown(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Method lookUp(Class<?> type, String name, Object[] arguments) {
        Method found = null;
        try {
            found = best(type.getMethods(), name, arguments);
        } catch (LinkageError e) {
            // Another method names an optional library, as TestNG's do Guice.
            for (Class<?> supertype : Hierarchy.of(type)) {
                if (found == null && supertype.isInterface()) {
                    found = best(supertype.getDeclaredMethods(), name, arguments);
                }
            }
        }
        for (Class<?> owner = type; found == null && owner != null; owner = owner.getSuperclass()) {
            found = best(owner.getDeclaredMethods(), name, arguments);
        }
        if (found == null) {
            throw new IllegalStateException(type.getName() + " has no suitable method " + name);
        }
        if (found.getDeclaringClass().getClassLoader() != null) {
            Modules.openPackageOf(found.getDeclaringClass());
        }
        found.setAccessible(true);
        return found;
    }

    /** The most specific overload. The runtime shuffles {@code methods}, so their order must not matter. */
    private static Method best(Method[] methods, String name, Object[] arguments) {
        Method best = null;
        for (Method method : methods) {
            if (method.getName().equals(name) && accepts(method, arguments) && (best == null
                    || arguments.length > 0 && best.getParameterTypes()[0].isAssignableFrom(method.getParameterTypes()[0]))) {
                best = method;
            }
        }
        return best;
    }

    private static boolean accepts(Executable method, Object[] arguments) {
        if (method.getParameterCount() != arguments.length) {
            return false;
        }
        for (int i = 0; i < arguments.length; i++) {
            Class<?> wanted = method.getParameterTypes()[i];
            Class<?> boxed = wanted == boolean.class ? Boolean.class : wanted == int.class ? Integer.class : wanted;
            if (!boxed.isInstance(arguments[i])) {
                return false;
            }
        }
        return true;
    }
}
