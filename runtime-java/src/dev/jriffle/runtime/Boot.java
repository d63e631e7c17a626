package dev.jriffle.runtime;

/** Switches the runtime on, once the JDK has finished its own start. */
final class Boot {
    private static final int EXIT_USAGE = 2;

    private static boolean done;

    private Boot() {}

    static boolean isDone() {
        return done;
    }

    static void start(String jdk, String apiNames, Memory memory) {
        String running = System.getProperty("java.runtime.version");
        if (!jdk.equals(running)) {
            stop("this boot jar was made for JDK " + jdk + ", but this is JDK " + running
                    + "; make one for this JDK with: instrument \"" + System.getProperty("java.home") + "\" out.jar");
        }
        Settings settings;
        try {
            settings = new Settings(apiNames);
        } catch (IllegalArgumentException e) {
            stop(e.getMessage());
            return;
        }
        if (settings.seedIsFresh) {
            say("execution " + settings.id() + " (replay with -Djriffle.id=" + settings.id() + ")");
        }
        done = true;
        if (settings.mode != Mode.OFF) {
            IdentityHashes.start(settings, memory);
            Choices.start(settings);
        }
    }

    static void say(String message) {
        System.err.println("jriffle: " + message);
    }

    private static void stop(String message) {
        say(message);
        Runtime.getRuntime().halt(EXIT_USAGE);
    }
}
