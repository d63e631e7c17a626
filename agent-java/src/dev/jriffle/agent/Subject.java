package dev.jriffle.agent;

/** A test, or a class, as the events name it. */
final class Subject {
    final String framework;
    /** The class to hand to the framework in order to run this. */
    final String root;
    final String className;
    /** Null if the class cannot be loaded, or the test has none. */
    final Class<?> type;
    /** Null for a class. */
    final String method;
    /** Such as {@code [2]}, or empty. */
    final String invocation;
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
    static Subject ofClass(String framework, String root, String className, Class<?> type) {
        String name = clean(className);
        return new Subject(framework, root == null ? name : root, name, type, null, "", name);
    }

    Subject test(String name, String number, String displayName) {
        return new Subject(framework, root, className, type, clean(name), number, displayName);
    }

    Subject itsClass() {
        return ofClass(framework, root, className, type);
    }

    String name() {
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
