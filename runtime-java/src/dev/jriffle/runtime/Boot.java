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
        // Made either way: a replay must have used the same JDK classes, as linking one draws a hash.
        String announcement = "execution " + settings.id() + " (replay with -Djriffle.id=" + settings.id() + ")";
        byte[] line = line(announcement);
        if (settings.seedIsFresh) {
            write(line);
        }
        done = true;
        if (settings.mode != Mode.OFF) {
            IdentityHashes.start(settings, memory);
            Choices.start(settings);
        }
    }

    static void say(String message) {
        write(line(message));
    }

    private static byte[] line(String message) {
        return ("jriffle: " + message + System.lineSeparator()).getBytes();
    }

    private static void write(byte[] line) {
        System.err.write(line, 0, line.length);
        System.err.flush();
    }

    private static void stop(String message) {
        say(message);
        Runtime.getRuntime().halt(EXIT_USAGE);
    }
}
