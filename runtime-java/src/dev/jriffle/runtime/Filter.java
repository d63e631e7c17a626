package dev.jriffle.runtime;

import java.util.ArrayList;
import java.util.List;

/** {@code jriffle.include} and {@code jriffle.exclude}: which APIs and which callers are shuffled. */
final class Filter {
    private final Selection included;
    private final Selection excluded;

    private Filter(Selection included, Selection excluded) {
        this.included = included;
        this.excluded = excluded;
    }

    /** Returns null if neither property is set. */
    static Filter fromProperties(String apiNames) {
        Selection included = new Selection("jriffle.include", apiNames);
        Selection excluded = new Selection("jriffle.exclude", apiNames);
        return included.isEmpty() && excluded.isEmpty() ? null : new Filter(included, excluded);
    }

    boolean allowsApi(String api) {
        return (included.apis.isEmpty() || included.apis.contains(api)) && !excluded.apis.contains(api);
    }

    boolean allowsCurrentCaller() {
        if (included.callers.isEmpty() && excluded.callers.isEmpty()) {
            return true;
        }
        StackTraceElement site = Frames.firstOutsideJdk(new Throwable().getStackTrace());
        String caller = site == null ? "" : site.getClassName();
        return (included.callers.isEmpty() || included.hasCaller(caller)) && !excluded.hasCaller(caller);
    }

    private static final class Selection {
        final List<String> apis = new ArrayList<>();
        final List<String> callers = new ArrayList<>();

        Selection(String property, String apiNames) {
            for (String part : System.getProperty(property, "").split(",")) {
                String entry = part.trim();
                if (!entry.isEmpty() && !addApi(entry, apiNames)) {
                    requireClassPrefix(property, entry);
                    callers.add(entry);
                }
            }
        }

        private boolean addApi(String entry, String apiNames) {
            for (String known : apiNames.split(",")) {
                if (known.equals(entry) || known.startsWith(entry + "=")) {
                    apis.add(known.substring(known.indexOf('=') + 1));
                    return true;
                }
            }
            return false;
        }

        private static void requireClassPrefix(String property, String entry) {
            for (int i = 0; i < entry.length(); i++) {
                char letter = entry.charAt(i);
                if (letter != '.' && !Character.isJavaIdentifierPart(letter) && !Character.isSurrogate(letter)) {
                    throw Settings.malformed(property,
                            "\"" + entry + "\" is neither an API of `jriffle apis` nor the start of a class name");
                }
            }
        }

        boolean isEmpty() {
            return apis.isEmpty() && callers.isEmpty();
        }

        boolean hasCaller(String className) {
            for (String prefix : callers) {
                if (className.startsWith(prefix)) {
                    return true;
                }
            }
            return false;
        }
    }
}
