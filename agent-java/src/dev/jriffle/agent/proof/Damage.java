package dev.jriffle.agent.proof;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** A value that an exact comparison rejects, and that no other order of a collection could have made. */
final class Damage {
    private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"";
    private static final String SCALAR = "(?:" + STRING + "|[\\w.+-]++)";
    /** What is wrong, a pattern, and what takes the place of its first match. */
    private static final String[][] OF_TEXT = {
        {"a text without its last line", "(?s)\\n[^\\n]+\\n?\\z", "\n"},
        {"a text with its first line twice", "\\A([^\\n]*\\n)", "$1$1"},
        {"a text with its last two lines swapped", "(?m)^(\\{.*\\})(\\r?\\n)(\\{.*\\})(?=\\s*\\z)", "$3$2$1"},
        {"a text without its last character", "(?s).\\z", ""},
        {"a text with more at its end", "\\z", "{}"},
        {"a text with one more line end", "\\z", "\n"},
        {"a long number with another last digit", "(\\d{15,})[0-8](?!\\d)", "$19"},
        {"a long number that is rounded", "(\\d{15,})[1-9](?!\\d)", "$10"},
        {"a number in another notation", "(:\\s*-?\\d++)(?![.eE])", "$1.0"},
        {"a key in single quotes", "\"(\\w+)\"(\\s*:)", "'$1'$2"},
        {"a key without quotes", "\"(\\w+)\"(\\s*:)", "$1$2"},
        {"a key that is there twice", "(" + STRING + "\\s*:\\s*" + SCALAR + ")", "$1,$1"},
        {"an object without one of its members", STRING + "\\s*:\\s*" + SCALAR + "\\s*,\\s*", ""},
        {"two keys with each other's values", "(:\\s*)(" + SCALAR + ")(\\s*,\\s*" + STRING + "\\s*:\\s*)(" + SCALAR + ")", "$1$4$3$2"},
        {"an array in another order", "(\\[\\s*)(" + SCALAR + ")(\\s*,\\s*)(" + SCALAR + ")", "$1$4$3$2"},
        {"a comma too many", "\\}", ",}"},
        {"a text with one more space", ":", ": "},
        {"a text with other indentation", "\\n[ \\t]", "\n"},
        {"a character that is escaped", "\"([^\"\\\\]*?)e", "\"$1\\\\u0065"},
        {"a character that is not escaped", "\\\\(?:u003c|/)", "<"},
    };

    /** They follow "accepts". */
    final String words;
    final Object value;

    private Damage(String words, Object value) {
        this.words = words;
        this.value = value;
    }

    /** @param expected for a text with a run of parts, the form that {@link Parts} takes */
    static List<Damage> of(Object expected, Object actual) {
        List<Damage> all = new ArrayList<>();
        List<Object> items = Items.of(actual);
        if (actual instanceof String) {
            ofText((String) actual, expected instanceof String[] ? (String[]) expected : null, all);
        } else if (items != null && !items.isEmpty()) {
            ofItems(items, others -> Items.like(actual, others), actual instanceof Map, all);
        }
        if (actual instanceof Map && !items.isEmpty()) {
            ofValues((Map<?, ?>) actual, items.get(0), items.get(items.size() - 1), all);
        }
        return all;
    }

    private static void ofText(String actual, String[] form, List<Damage> all) {
        Parts parts = form == null ? null : new Parts(form, actual);
        for (String[] way : OF_TEXT) {
            String text = actual.replaceFirst(way[1], way[2]);
            if (parts == null ? !text.equals(actual) : !parts.isReordering(new Parts(form, text))) {
                all.add(new Damage(way[0], text));
            }
        }
        if (parts != null && parts.items.size() > 1) {
            ofItems(new ArrayList<>(parts.items), parts::with, false, all);
        }
    }

    private static void ofItems(List<Object> items, Function<List<Object>, Object> whole, boolean areKeys, List<Damage> all) {
        int last = items.size() - 1;
        all.add(new Damage("a value without its last item", whole.apply(new ArrayList<>(items.subList(0, last)))));
        all.add(new Damage("a value without its first item", whole.apply(new ArrayList<>(items.subList(1, last + 1)))));
        all.add(new Damage("a value with no items", whole.apply(new ArrayList<>())));
        if (areKeys) {
            return;
        }
        List<Object> longer = new ArrayList<>(items);
        longer.add(items.get(0));
        all.add(new Damage("a value with an item twice", whole.apply(longer)));
        if (!Objects.deepEquals(items.get(0), items.get(last))) {
            List<Object> replaced = new ArrayList<>(items);
            replaced.set(last, items.get(0));
            all.add(new Damage("a value with one item in place of another", whole.apply(replaced)));
        }
    }

    private static void ofValues(Map<?, ?> actual, Object first, Object last, List<Damage> all) {
        if (!Objects.deepEquals(actual.get(first), actual.get(last))) {
            Map<Object, Object> swapped = new LinkedHashMap<>(actual);
            swapped.put(first, actual.get(last));
            swapped.put(last, actual.get(first));
            all.add(new Damage("two keys with each other's values", swapped));
        }
    }
}
