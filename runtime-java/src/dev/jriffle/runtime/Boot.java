package dev.jriffle.runtime;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/** Switches the runtime on, once the JDK has finished its own start. */
public final class Boot {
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
        // A replay goes through the same JDK classes, because the first use of one draws an identity hash.
        say("execution " + settings.id() + " (replay with -Djriffle.id=" + settings.id() + ")", settings.seedIsFresh);
        signRoll();
        Harness.start(settings.id());
        NonDexProperties.nameIgnored();
        done = true;
        if (settings.mode != Mode.OFF) {
            IdentityHashes.start(settings, memory);
            Choices.start(settings);
        } else if (settings.otherKind != null) {
            Varied.start(settings);
        }
    }

    /** Tells {@code jriffle run} that its command did start a JVM on the boot jar, with one byte for each. */
    private static void signRoll() {
        String roll = System.getProperty("jriffle.roll");
        if (roll == null) {
            return;
        }
        try (FileOutputStream out = new FileOutputStream(roll, true)) {
            out.write('+');
        } catch (IOException e) {
            // This JVM has outlived the command, and nobody is counting any more.
        }
    }

    static void say(String message) {
        say(message, true);
    }

    private static void say(String message, boolean aloud) {
        byte[] line = ("jriffle: " + message + System.lineSeparator()).getBytes();
        try {
            new FileOutputStream(FileDescriptor.err).write(line, 0, aloud ? line.length : 0);
        } catch (IOException e) {
            // There is nowhere else to say it.
        }
    }

    public static void stop(String message) {
        say(message);
        Runtime.getRuntime().halt(EXIT_USAGE);
    }
}
