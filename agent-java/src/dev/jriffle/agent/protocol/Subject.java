package dev.jriffle.agent.protocol;

/** A test, or a class, as the events name it. */
public final class Subject {
    final String framework;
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

    private Subject(String framework, String root, String className, Class<?> type, String method, String invocation, String display) {
        this.framework = framework;
        this.root = root;
        this.className = className;
        this.type = type;
        this.method = method;
        this.invocation = invocation;
        this.display = display;
    }

    /** @param root null if the class is its own */
    public static Subject ofClass(String framework, String root, String className, Class<?> type) {
        String name = clean(className);
        return new Subject(framework, root == null ? name : root, name, type, null, "", name);
    }

    public Subject test(String name, String number, String displayName) {
        return new Subject(framework, root, className, type, clean(name), number, displayName);
    }

    public Subject itsClass() {
        return ofClass(framework, root, className, type);
    }

    public String name() {
        return method == null ? className : className + "#" + method + invocation;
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
