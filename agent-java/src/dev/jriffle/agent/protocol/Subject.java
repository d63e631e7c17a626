package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.Overloads;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A test, or a class, as the events name it. */
public final class Subject {
    public final String framework;
    /** The class to hand to the framework in order to run this. */
    public final String root;
    public final String className;
    /** Null if the class cannot be loaded, or the test has none. */
    public final Class<?> type;
    /** Null for a class. */
    public final String method;
    /** Such as {@code [2]}, or empty. */
    public final String invocation;
    final String display;
    /** What identifies a case of a parameterized test wherever it stands. May be null. */
    public final String row;
    /** Null for a class, and where the framework allows no overloads. */
    private final Method declared;
    /** Its tags, groups or categories. */
    public final List<String> tags;

    private Subject(String framework, String root, String className, Class<?> type) {
        this.framework = framework;
        this.root = root;
        this.className = className;
        this.type = type;
        method = null;
        invocation = "";
        display = className;
        row = null;
        declared = null;
        tags = Collections.emptyList();
    }

    private Subject(Subject owner, String method, String invocation, String display, String row, Method declared, List<String> tags) {
        framework = owner.framework;
        root = owner.root;
        className = owner.className;
        type = owner.type;
        this.method = method;
        this.invocation = invocation;
        this.display = display;
        this.row = row;
        this.declared = declared;
        this.tags = tags;
    }

    /** @param root null if the class is its own */
    public static Subject ofClass(String framework, String root, String className, Class<?> type) {
        String name = clean(className);
        return new Subject(framework, root == null ? name : root, name, type);
    }

    /** A class that is its own root. */
    public static Subject ofRoot(String framework, Class<?> type) {
        return ofClass(framework, null, type.getName(), type);
    }

    public Subject test(String name, String number, String displayName) {
        return new Subject(this, clean(name), number, displayName, null, declared, tags);
    }

    /** @param text null or empty if nothing identifies the case */
    public Subject withRow(String text) {
        return text == null || text.isEmpty() ? this : new Subject(this, method, invocation, display, Rows.shortened(text), declared, tags);
    }

    public Subject declaredBy(Method declaration) {
        return new Subject(this, method, invocation, display, row, declaration, tags);
    }

    public Subject withTags(List<String> names) {
        return new Subject(this, method, invocation, display, row, declared, names);
    }

    public Subject itsClass() {
        return ofClass(framework, root, className, type);
    }

    public String name() {
        return method == null ? className : className + "#" + method + invocation;
    }

    /** The name, with whatever tells it from an overload. */
    public String signature() {
        return name() + Overloads.distinction(type, declared);
    }

    /** The entries of a list that stand for this: its own name, and that of each class that it runs inside. */
    List<String> listings() {
        List<String> names = new ArrayList<>();
        if (method != null) {
            names.add(className + "#" + method);
        }
        // A nested class that is its own root does not run inside the class around it.
        for (String name = className; name != null && !name.equals(root); name = enclosing(name)) {
            names.add(name);
        }
        names.add(root);
        return names;
    }

    /** Null for a top-level class. */
    private static String enclosing(String className) {
        int dollar = className.lastIndexOf('$');
        return dollar > 0 ? className.substring(0, dollar) : null;
    }

    /** {@code a.B#c} for {@code a.B#c[2]}. */
    static String withoutInvocation(String name) {
        return before('[', name);
    }

    /** {@code a.B} for {@code a.B#c}. */
    static String classIn(String name) {
        return before('#', name);
    }

    private static String before(char mark, String text) {
        int at = text.indexOf(mark);
        return at < 0 ? text : text.substring(0, at);
    }

    /** Some frameworks name tests with free text, but a name must parse, and fit on a line. */
    private static String clean(String text) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            char letter = letters[i];
            letters[i] = letter == '[' ? '(' : letter == ']' ? ')' : letter == '#' || letter < ' ' ? '_' : letter;
        }
        return new String(letters);
    }
}
