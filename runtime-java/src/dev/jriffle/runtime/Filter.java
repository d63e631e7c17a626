package dev.jriffle.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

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
        String nondexFilter = System.getProperty(NonDexProperties.FILTER);
        if (nondexFilter != null) {
            included.addPattern(NonDexProperties.FILTER, nondexFilter);
        }
        return included.isEmpty() && excluded.isEmpty() ? null : new Filter(included, excluded);
    }

    /** For identity hashes, which no one call makes. */
    boolean allowsApi(String api) {
        return (included.isOpenToAllApis() || included.hasApi(api, null)) && !excluded.hasApi(api, null);
    }

    boolean allowsCurrentCall(String api) {
        if (!included.readsStack() && !excluded.readsStack()) {
            return allowsApi(api);
        }
        StackTraceElement[] stack = new Throwable().getStackTrace();
        StackTraceElement chooser = Frames.chooser(stack);
        StackTraceElement site = Frames.firstOutsideJdk(stack);
        String caller = site == null ? "" : site.getClassName();
        return (included.isOpenToAllApis() || included.hasApi(api, chooser)) && !excluded.hasApi(api, chooser)
                && (included.callers.isEmpty() || included.hasCaller(caller)) && !excluded.hasCaller(caller);
    }

    private static final class Selection {
        final List<String> apis = new ArrayList<>();
        final List<String> callers = new ArrayList<>();
        final List<Pattern> patterns = new ArrayList<>();

        Selection(String property, String apiNames) {
            for (String part : System.getProperty(property, "").split(",")) {
                String entry = part.trim();
                if (entry.length() > 1 && entry.startsWith("/") && entry.endsWith("/")) {
                    addPattern(property, entry.substring(1, entry.length() - 1).replace("%2C", ",").replace("%25", "%"));
                } else if (!entry.isEmpty() && !addApi(entry, apiNames)) {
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

        void addPattern(String property, String regex) {
            try {
                patterns.add(Pattern.compile(regex));
            } catch (PatternSyntaxException e) {
                throw Settings.malformed(property, e.getDescription());
            }
        }

        boolean isEmpty() {
            return apis.isEmpty() && !readsStack();
        }

        boolean readsStack() {
            return !callers.isEmpty() || !patterns.isEmpty();
        }

        boolean isOpenToAllApis() {
            return apis.isEmpty() && patterns.isEmpty();
        }

        boolean hasApi(String api, StackTraceElement chooser) {
            String method = chooser == null ? api : chooser.getClassName() + "." + chooser.getMethodName();
            for (Pattern pattern : patterns) {
                if (pattern.matcher(api).matches() || pattern.matcher(method).matches()
                        || (chooser != null && pattern.matcher(chooser.toString()).matches())) {
                    return true;
                }
            }
            return apis.contains(api);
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
