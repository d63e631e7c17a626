package dev.jriffle.agent.proof;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The items of a collection or the keys of one JSON object, as expected and as they came. Equal items share a label. */
final class Order {
    private static final Pattern TOKENS = Pattern.compile("(?s)\"(?:[^\"\\\\]++|\\\\.)*+\"|.");

    /** Tells the objects of one text apart. */
    final String group;
    final List<String> expected;
    final List<String> actual;

    private Order(String group, List<String> expected, List<String> actual) {
        this.group = group;
        this.expected = expected;
        this.actual = actual;
    }

    /** Null if the items of the two values cannot be matched. */
    static List<Order> of(Object expected, Object actual) {
        List<Order> orders = new ArrayList<>();
        if (expected instanceof String && actual instanceof String) {
            Map<String, List<String>> present = objects((String) actual);
            objects((String) expected).forEach((path, keys) -> orders.add(new Order(path, keys, present.getOrDefault(path, keys))));
        } else if (expected instanceof String[] && actual instanceof String) {
            String[] form = (String[]) expected;
            orders.add(ofItems(new ArrayList<>(new Parts(form, form[0]).items), new ArrayList<>(new Parts(form, (String) actual).items), false));
        } else if (expected != null || actual != null) {
            orders.add(ofItems(Items.of(expected), Items.of(actual), actual instanceof Map));
        }
        return orders.contains(null) ? null : orders;
    }

    private static Order ofItems(List<Object> wanted, List<Object> present, boolean isMap) {
        if (wanted == null || present == null) {
            return null;
        }
        // AssertJ lists a map as its entries.
        if (isMap) {
            wanted.replaceAll(item -> item instanceof Map.Entry<?, ?> ? ((Map.Entry<?, ?>) item).getKey() : item);
        }
        // Truth lists a map as keys and values in turn.
        for (int at = 1; isMap && wanted.size() > present.size() && at < wanted.size(); at++) {
            wanted.remove(at);
        }
        List<String> actual = labels(present, wanted, (model, item) -> Objects.deepEquals(model, item) || matches(model, item));
        // The assertion may have a comparator of its own.
        actual = actual != null ? actual : labels(present, wanted, (model, item) -> String.valueOf(model).equals(String.valueOf(item)));
        return actual == null ? null : new Order("", labels(wanted, wanted, Objects::deepEquals), actual);
    }

    /** A label holds no value, since that may be a secret. */
    private static List<String> labels(List<Object> items, List<Object> models, BiPredicate<Object, Object> fits) {
        List<String> labels = new ArrayList<>();
        for (Object item : items) {
            int at = 0;
            while (at < models.size() && !fits.test(models.get(at), item)) {
                at++;
            }
            if (at == models.size()) {
                return null;
            }
            labels.add("item " + (at + 1));
        }
        return labels;
    }

    private static boolean matches(Object model, Object item) {
        for (Class<?> type = model == null ? null : model.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("org.hamcrest.BaseMatcher")) {
                try {
                    Method matches = type.getMethod("matches", Object.class);
                    return (Boolean) matches.invoke(model, item);
                } catch (ReflectiveOperationException e) {
                    return false;
                }
            }
        }
        return false;
    }

    /** The keys of each object, by the way to it. */
    private static Map<String, List<String>> objects(String json) {
        Map<String, List<String>> objects = new TreeMap<>();
        read(TOKENS.matcher(json), "", "", objects);
        return objects;
    }

    private static void read(Matcher tokens, String opening, String path, Map<String, List<String>> objects) {
        boolean isObject = opening.equals("{");
        List<String> keys = new ArrayList<>();
        StringBuilder key = new StringBuilder();
        boolean isInValue = false;
        int nested = 0;
        while (tokens.find()) {
            String token = tokens.group();
            if (token.equals("{") || token.equals("[")) {
                read(tokens, token, path + "/" + (isObject ? key.toString().trim() : String.valueOf(nested++)), objects);
            } else if (token.equals(",") || token.equals("}") || token.equals("]")) {
                keys.add("key " + key.toString().trim());
                key.setLength(0);
                isInValue = false;
                if (!token.equals(",") && !opening.isEmpty()) {
                    break;
                }
            } else {
                isInValue |= token.equals(":") || token.equals("=");
                key.append(isInValue ? "" : token);
            }
        }
        if (isObject) {
            objects.put(path, keys);
        }
    }
}
