package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.Reflect;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What one object holds, and how to make it hold that again. The JDK's objects are reached through their methods alone. */
final class Parts {
    private static final int SHOWN_ITEMS = 100;

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<List<Field>>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; !Values.isJdk(owner); owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) {
                        fields.add(Reflect.opened(field));
                    }
                }
            }
            return fields;
        }
    };

    /** Takes the step from the object to a part, and that part. */
    private final BiConsumer<String, Object> found;
    /** Null if nothing will be put back. */
    private final List<Runnable> undo;

    Parts(BiConsumer<String, Object> found, List<Runnable> undo) {
        this.found = found;
        this.undo = undo;
    }

    /** The instance fields that no class of the JDK declares. */
    static List<Field> fieldsOf(Class<?> type) {
        return FIELDS.get(type);
    }

    /** Says whether it could look inside. */
    @SuppressWarnings("unchecked")
    boolean of(Object value) {
        Class<?> base = value.getClass();
        for (Field field : FIELDS.get(base)) {
            slot("." + field.getName(), () -> Reflect.read(field, value), old -> Reflect.write(field, value, old));
        }
        while (!Values.isJdk(base)) {
            base = base.getSuperclass();
        }
        if (value.getClass().isArray()) {
            ofArray(value);
        } else if (Modifier.isAbstract(base.getModifiers())) {
            return true;
        } else if (Map.class.isAssignableFrom(base)) {
            ofMap((Map<Object, Object>) value);
        } else if (Collection.class.isAssignableFrom(base)) {
            ofCollection((Collection<Object>) value);
        } else if (value instanceof AtomicReference<?>) {
            slot("", ((AtomicReference<Object>) value)::get, ((AtomicReference<Object>) value)::set);
        } else if (value instanceof ThreadLocal<?>) {
            slot(".get()", ((ThreadLocal<Object>) value)::get, ((ThreadLocal<Object>) value)::set);
        } else if (value instanceof AtomicBoolean) {
            slot("", ((AtomicBoolean) value)::get, ((AtomicBoolean) value)::set);
        } else if (value instanceof AtomicInteger) {
            slot("", ((AtomicInteger) value)::get, ((AtomicInteger) value)::set);
        } else if (value instanceof AtomicLong) {
            slot("", ((AtomicLong) value)::get, ((AtomicLong) value)::set);
        } else if (value instanceof StringBuilder) {
            slot("", value::toString, old -> ((StringBuilder) value).replace(0, Integer.MAX_VALUE, old));
        } else if (value instanceof StringBuffer) {
            slot("", value::toString, old -> ((StringBuffer) value).replace(0, Integer.MAX_VALUE, old));
        } else if (value instanceof ByteArrayOutputStream) {
            ofBytes((ByteArrayOutputStream) value);
        } else if (value instanceof Optional<?>) {
            found.accept(".get()", ((Optional<?>) value).orElse(null));
        } else {
            return base != value.getClass();
        }
        return true;
    }

    <T> void slot(String step, Supplier<T> get, Consumer<T> set) {
        T old = get.get();
        found.accept(step, old);
        if (undo != null) {
            undo.add(() -> {
                if (get.get() != old) {
                    set.accept(old);
                }
            });
        }
    }

    private void ofArray(Object array) {
        int length = Array.getLength(array);
        found.accept(".length", length);
        for (int i = 0; i < Math.min(length, SHOWN_ITEMS); i++) {
            int index = i;
            slot("[" + i + "]", () -> Array.get(array, index), old -> Array.set(array, index, old));
        }
    }

    private void ofBytes(ByteArrayOutputStream stream) {
        found.accept(".size()", stream.size());
        if (undo != null) {
            byte[] old = stream.toByteArray();
            undo.add(() -> {
                stream.reset();
                stream.write(old, 0, old.length);
            });
        }
    }

    private void ofCollection(Collection<Object> collection) {
        found.accept(".size()", collection.size());
        int index = 0;
        for (Object item : collection) {
            if (index == SHOWN_ITEMS) {
                break;
            }
            found.accept("[" + index++ + "]", item);
        }
        if (undo != null) {
            Object[] old = collection.toArray();
            undo.add(() -> {
                if (!areSame(old, collection.toArray())) {
                    collection.clear();
                    collection.addAll(Arrays.asList(old));
                }
            });
        }
    }

    private void ofMap(Map<Object, Object> map) {
        int index = 0;
        for (Map.Entry<Object, Object> entry : map.entrySet()) {
            if (index == SHOWN_ITEMS) {
                break;
            }
            String key = Values.text(entry.getKey());
            found.accept("[" + (key != null ? key : "entry " + index) + "]", entry.getValue());
            index++;
        }
        found.accept(".size()", map.size());
        if (undo != null) {
            Object[] keys = map.keySet().toArray();
            Object[] values = map.values().toArray();
            undo.add(() -> {
                if (!areSame(keys, map.keySet().toArray()) || !areSame(values, map.values().toArray())) {
                    map.clear();
                    for (int i = 0; i < keys.length; i++) {
                        map.put(keys[i], values[i]);
                    }
                }
            });
        }
    }

    private static boolean areSame(Object[] these, Object[] those) {
        for (int i = 0; these.length == those.length && i < these.length; i++) {
            if (these[i] != those[i]) {
                return false;
            }
        }
        return these.length == those.length;
    }
}
