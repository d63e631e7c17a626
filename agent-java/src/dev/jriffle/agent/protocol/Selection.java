package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.Hierarchy;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Which tests run: the session's {@code filter}, {@code only} and {@code skip}, and the driver's pass. */
public final class Selection {
    private static final List<String> INCLUDED = new ArrayList<>();
    private static final List<String> EXCLUDED = new ArrayList<>();
    /** Null when there is no such list. */
    private static final NameList ONLY = NameList.read("only");
    private static final NameList SKIP = NameList.read("skip");
    private static final NameList SPARED = NameList.read("spared");

    static {
        List<String> patterns = Session.list("filter");
        for (String pattern : patterns == null ? Collections.<String>emptyList() : patterns) {
            boolean excludes = pattern.startsWith("!");
            (excludes ? EXCLUDED : INCLUDED).add(Subject.withoutInvocation(pattern.substring(excludes ? 1 : 0)));
        }
    }

    private Selection() {}

    public static boolean restricts() {
        return Pass.current() != null || ONLY != null || SKIP != null || !INCLUDED.isEmpty() || !EXCLUDED.isEmpty();
    }

    public static boolean selects(Subject test) {
        Pass pass = Pass.current();
        return !skips(test) && passesFilter(test) && (ONLY == null || ONLY.lists(test)) && (pass == null || pass.lists(test));
    }

    /** Whether {@code skip} names the test or its class. */
    public static boolean skips(Subject subject) {
        return SKIP != null && SKIP.lists(subject);
    }

    /** Whether the test is to run with the stock orders this time. */
    public static boolean spares(Subject subject) {
        return SPARED != null && subject.method != null && SPARED.lists(subject);
    }

    /** For a class whose tests the framework could not list. In doubt it runs, so that no failure is hidden. */
    public static boolean mayHaveTests(Subject subject) {
        Pass pass = Pass.current();
        if (skips(subject) || ONLY != null && !ONLY.listsPartOf(subject) || pass != null && !pass.listsPartOf(subject)) {
            return false;
        }
        if (subject.type == null || passesFilter(subject) || namesTestOf(subject)) {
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

    /** A test need not be a method: Kotest makes its tests as the class runs. */
    private static boolean namesTestOf(Subject itsClass) {
        for (String pattern : INCLUDED) {
            int mark = pattern.indexOf('#');
            if (mark > 0 && !pattern.startsWith("*#") && passesFilter(itsClass.test(pattern.substring(mark + 1), "", ""))) {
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
        for (String name = subject.className; name != null; name = Subject.enclosing(name)) {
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
}
