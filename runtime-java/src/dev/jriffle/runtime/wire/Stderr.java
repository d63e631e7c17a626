package dev.jriffle.runtime.wire;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/** The process's own stderr. Build tools replace {@code System.err}, and may lose what a halting JVM wrote there. */
public final class Stderr {
    private static final int EXIT_NOT_DONE = 2;

    private Stderr() {}

    public static void say(String message) {
        say(message, true);
    }

    /** It goes through the same JDK classes either way, because the first use of one draws an identity hash. */
    public static void say(String message, boolean aloud) {
        byte[] line = ("jriffle: " + message + System.lineSeparator()).getBytes();
        try {
            new FileOutputStream(FileDescriptor.err).write(line, 0, aloud ? line.length : 0);
        } catch (IOException e) {
            // There is nowhere else to say it.
        }
    }

    /** Never returns; the result lets a caller write {@code throw}. */
    public static Error halt(String message) {
        say(message);
        Runtime.getRuntime().halt(EXIT_NOT_DONE);
        return new AssertionError(message);
    }
}
