package dev.jriffle.agent.proof;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Arrays, iterables and maps as lists of items, and back. */
final class Items {
    private Items() {}

    /** Null for any other value. */
    static List<Object> of(Object value) {
        List<Object> items = new ArrayList<>();
        if (value instanceof Map) {
            items.addAll(((Map<?, ?>) value).keySet());
        } else if (value instanceof Iterable) {
            ((Iterable<?>) value).forEach(items::add);
        } else if (value != null && value.getClass().isArray()) {
            for (int at = 0; at < Array.getLength(value); at++) {
                items.add(Array.get(value, at));
            }
        } else {
            return null;
        }
        return items;
    }

    /** {@code items} in the shape of {@code model}. */
    static Object like(Object model, List<Object> items) {
        if (model instanceof Map) {
            Map<Object, Object> map = new LinkedHashMap<>();
            items.forEach(key -> map.put(key, ((Map<?, ?>) model).get(key)));
            return map;
        }
        if (model instanceof Iterable) {
            return items;
        }
        Object array = Array.newInstance(model.getClass().getComponentType(), items.size());
        for (int at = 0; at < items.size(); at++) {
            Array.set(array, at, items.get(at));
        }
        return array;
    }
}
