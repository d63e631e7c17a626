package dev.jriffle.agent.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Applies a filter on the names of tests. Its regular expressions come from pattern.rs in crates/model. */
final class Patterns {
    private final List<Pattern> included = new ArrayList<>();
    private final List<Pattern> excluded = new ArrayList<>();
    private final List<String> namedTests = new ArrayList<>();

    Patterns(List<String> values) {
        for (String value : values) {
            String[] parts = value.split(" ", 2);
            boolean excludes = value.startsWith("!");
            (excludes ? excluded : included).add(Pattern.compile(parts[0].substring(excludes ? 1 : 0)));
            if (!excludes && parts.length > 1) {
                namedTests.add(parts[1]);
            }
        }
    }

    boolean isEmpty() {
        return included.isEmpty() && excluded.isEmpty();
    }

    /** A test need not be a method: Kotest makes its tests as the class runs. */
    boolean nameTestOf(Subject itsClass) {
        for (String name : namedTests) {
            if (admit(itsClass.test(name, "", ""))) {
                return true;
            }
        }
        return false;
    }

    boolean admit(Subject subject) {
        return (included.isEmpty() || matchesAny(included, subject)) && !matchesAny(excluded, subject);
    }

    private static boolean matchesAny(List<Pattern> patterns, Subject subject) {
        String root = marked(subject.root);
        String name = marked(subject.className) + (subject.method == null ? "" : "#" + subject.method);
        for (Pattern pattern : patterns) {
            if (pattern.matcher(name).matches() || pattern.matcher(root).matches()) {
                return true;
            }
        }
        return false;
    }

    private static String marked(String className) {
        StringBuilder name = new StringBuilder(className.replace('$', '\2'));
        int dot = className.lastIndexOf('.');
        return (dot < 0 ? name : name.replace(dot, dot + 1, "\1")).toString();
    }
}
