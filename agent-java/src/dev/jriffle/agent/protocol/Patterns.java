package dev.jriffle.agent.protocol;

import java.util.ArrayList;
import java.util.List;

/** The patterns of a filter on the names of tests. */
final class Patterns {
    private final List<String> included = new ArrayList<>();
    private final List<String> excluded = new ArrayList<>();

    Patterns(List<String> patterns) {
        for (String pattern : patterns) {
            boolean excludes = pattern.startsWith("!");
            (excludes ? excluded : included).add(Subject.withoutInvocation(pattern.substring(excludes ? 1 : 0)));
        }
    }

    boolean isEmpty() {
        return included.isEmpty() && excluded.isEmpty();
    }

    /** A test need not be a method: Kotest makes its tests as the class runs. */
    boolean nameTestOf(Subject itsClass) {
        for (String pattern : included) {
            int mark = pattern.indexOf('#');
            if (mark > 0 && !pattern.startsWith("*#") && admit(itsClass.test(pattern.substring(mark + 1), "", ""))) {
                return true;
            }
        }
        return false;
    }

    boolean admit(Subject subject) {
        if (isEmpty()) {
            return true;
        }
        List<String> spellings = new ArrayList<>();
        spell(subject.root, null, spellings);
        for (String name = subject.className; name != null; name = Subject.enclosing(name)) {
            spell(name, subject.method, spellings);
        }
        return (included.isEmpty() || matchesAny(included, spellings)) && !matchesAny(excluded, spellings);
    }

    private static void spell(String className, String method, List<String> spellings) {
        for (String name : new String[] {className, className.substring(className.lastIndexOf('.') + 1)}) {
            spellings.add(name);
            if (method != null) {
                spellings.add(name + "#" + method);
                spellings.add(name + "." + method);
            }
        }
    }

    private static boolean matchesAny(List<String> patterns, List<String> texts) {
        for (String pattern : patterns) {
            for (String text : texts) {
                if (matches(pattern, text)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Goes back only to the last star, so no pattern takes exponential time. */
    private static boolean matches(String pattern, String text) {
        int at = 0;
        int star = -1;
        int resume = 0;
        for (int i = 0; i < text.length(); ) {
            if (at < pattern.length() && pattern.charAt(at) == '*') {
                star = at++;
                resume = i;
            } else if (at < pattern.length() && pattern.charAt(at) == text.charAt(i)) {
                at++;
                i++;
            } else if (star >= 0) {
                at = star + 1;
                i = ++resume;
            } else {
                return false;
            }
        }
        while (at < pattern.length() && pattern.charAt(at) == '*') {
            at++;
        }
        return at == pattern.length();
    }
}
