package dev.jriffle.agent.jvm;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/** The process's own stderr. Build tools replace {@code System.err}, and may lose what a halting JVM wrote there. */
public final class Stderr {
    private static final int EXIT_NOT_DONE = 2;

    private Stderr() {}

    public static void say(String message) {
        try {
            new FileOutputStream(FileDescriptor.err).write(("jriffle: " + message + System.lineSeparator()).getBytes());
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
