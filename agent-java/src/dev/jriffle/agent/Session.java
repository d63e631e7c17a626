package dev.jriffle.agent;

import java.io.File;
import java.io.IOException;
import java.util.List;

/** The folder through which the jriffle binary talks to the agent. */
final class Session {
    private static final String FOLDER = Agent.initialProperty("jriffle.session");

    private Session() {}

    static boolean exists() {
        return FOLDER != null;
    }

    static File folder() {
        return new File(FOLDER);
    }

    static boolean has(String name) {
        return exists() && new File(FOLDER, name).exists();
    }

    /** Null if there is no such list. */
    static List<String> list(String name) {
        try {
            return has(name) ? Bytes.lines(Bytes.of(new File(FOLDER, name))) : null;
        } catch (IOException e) {
            throw Stderr.halt("cannot read the session folder: " + e);
        }
    }

    /** The path of the jriffle binary. */
    static String binary() throws IOException {
        File pointer = new File(exists() ? folder() : OwnJar.file().getParentFile(), "jriffle");
        List<String> lines = Bytes.lines(Bytes.of(pointer));
        if (lines.isEmpty()) {
            throw new IOException(pointer + " is empty");
        }
        return lines.get(0);
    }
}
