package dev.jriffle.agent.footprint;

/** What the stack tells of who wants something done. */
final class Callers {
    private static final String[] FRAMEWORKS = {"org.junit.", "junit.", "org.testng."};
    private static final String[] JDK_AND_AGENT = {"java.", "jdk.", "sun.", "com.sun.proxy.", "dev.jriffle.agent."};
    /** They keep what they have read. */
    private static final String[] CACHES_OF_JDK = {"java.util.ResourceBundle", "java.util.ServiceLoader", "java.util.logging."};

    private Callers() {}

    /** The library's class that a test framework has called, if that has led to the running constructor through no other code of the project. */
    static String plugInBehindConstructor() {
        String outermost = null;
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String name = frame.getClassName();
            if (isAmong(FRAMEWORKS, name)) {
                return outermost;
            } else if (Traced.OWN.containsKey(name)) {
                // Before any library, these are the constructor and what calls it, such as a factory method.
                if (outermost != null) {
                    return null;
                }
            } else if (!isAmong(JDK_AND_AGENT, name) && !name.contains("$$")) {
                outermost = name;
            }
        }
        return null;
    }

    /** Whether the project's own code opens a file, so that only the project can keep what is in it. */
    static boolean isProjectReading() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String name = frame.getClassName();
            if (isAmong(CACHES_OF_JDK, name) || !isAmong(JDK_AND_AGENT, name)) {
                return Traced.OWN.containsKey(name);
            }
        }
        return false;
    }

    private static boolean isAmong(String[] prefixes, String name) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
