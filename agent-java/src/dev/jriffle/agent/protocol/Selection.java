package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.Hierarchy;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which tests run: the session's {@code filter}, {@code only} and {@code skip}. */
public final class Selection {
    private static final List<String> INCLUDED = new ArrayList<>();
    private static final List<String> EXCLUDED = new ArrayList<>();
    /** Null when there is no such list. */
    private static final Set<String> ONLY = names("only");
    private static final Set<String> SKIP = names("skip");
    private static final Set<String> ONLY_CLASSES = new HashSet<>();

    static {
        List<String> patterns = Session.list("filter");
        for (String pattern : patterns == null ? Collections.<String>emptyList() : patterns) {
            boolean excludes = pattern.startsWith("!");
            (excludes ? EXCLUDED : INCLUDED).add(before('[', pattern.substring(excludes ? 1 : 0)));
        }
        for (String name : ONLY == null ? Collections.<String>emptySet() : ONLY) {
            ONLY_CLASSES.add(before('#', name));
        }
    }

    private Selection() {}

    public static boolean restricts() {
        return ONLY != null || SKIP != null || !INCLUDED.isEmpty() || !EXCLUDED.isEmpty();
    }

    public static boolean selects(Subject test) {
        return !skips(test) && passesFilter(test) && (ONLY == null || isListed(test, ONLY));
    }

    /** Whether {@code skip} names the test or its class. */
    public static boolean skips(Subject subject) {
        return SKIP != null && isListed(subject, SKIP);
    }

    /** For a class whose tests the framework could not list. In doubt it runs, so that no failure is hidden. */
    public static boolean mayHaveTests(Subject subject) {
        if (skips(subject) || ONLY != null && !ONLY_CLASSES.contains(subject.className) && !isListed(subject, ONLY)) {
            return false;
        }
        if (subject.type == null || passesFilter(subject)) {
            return true;
        }
        try {
            for (Class<?> type : Hierarchy.of(subject.type)) {
                for (Method method : type.getDeclaredMethods()) {
                    if (passesFilter(subject.test(method.getName(), "", ""))) {
                        return true;
                    }
                }
            }
            return false;
        } catch (LinkageError e) {
            return true;
        }
    }

    /** A class stands for all that runs inside it. */
    private static boolean isListed(Subject subject, Set<String> names) {
        if (subject.method != null && names.contains(subject.className + "#" + subject.method) || names.contains(subject.root)) {
            return true;
        }
        // A nested class that is its own root does not run inside the class around it.
        boolean runsInside = !subject.className.equals(subject.root);
        for (String name = subject.className; name != null; name = runsInside ? enclosing(name) : null) {
            if (names.contains(name)) {
                return true;
            }
        }
        return false;
    }

    private static boolean passesFilter(Subject subject) {
        if (INCLUDED.isEmpty() && EXCLUDED.isEmpty()) {
            return true;
        }
        List<String> spellings = new ArrayList<>();
        spell(subject.root, null, spellings);
        for (String name = subject.className; name != null; name = enclosing(name)) {
            spell(name, subject.method, spellings);
        }
        return (INCLUDED.isEmpty() || matchesAny(INCLUDED, spellings)) && !matchesAny(EXCLUDED, spellings);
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

    private static String enclosing(String className) {
        int dollar = className.lastIndexOf('$');
        return dollar > 0 ? className.substring(0, dollar) : null;
    }

    private static Set<String> names(String list) {
        List<String> lines = Session.list(list);
        if (lines == null) {
            return null;
        }
        Set<String> names = new HashSet<>();
        for (String line : lines) {
            names.add(before('[', line));
        }
        return names;
    }

    private static String before(char mark, String text) {
        int at = text.indexOf(mark);
        return at < 0 ? text : text.substring(0, at);
    }
}
