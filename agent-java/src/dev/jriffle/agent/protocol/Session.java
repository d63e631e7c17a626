package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.OwnJar;
import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.agent.jvm.Stderr;
import java.io.File;
import java.io.IOException;
import java.util.List;

/** The folder through which the jriffle binary talks to the agent. */
public final class Session {
    private static final String FOLDER = Startup.property("jriffle.session");

    private Session() {}

    static boolean exists() {
        return FOLDER != null;
    }

    public static File folder() {
        return new File(FOLDER);
    }

    public static boolean has(String name) {
        return exists() && new File(FOLDER, name).exists();
    }

    /** Null if there is no such list. */
    public static List<String> list(String name) {
        try {
            return has(name) ? Bytes.lines(Bytes.of(new File(FOLDER, name))) : null;
        } catch (IOException e) {
            throw Stderr.halt("cannot read the session folder: " + e);
        }
    }

    /** The path of the jriffle binary. */
    public static String binary() throws IOException {
        File pointer = new File(exists() ? folder() : OwnJar.file().getParentFile(), "jriffle");
        List<String> lines = Bytes.lines(Bytes.of(pointer));
        if (lines.isEmpty()) {
            throw new IOException(pointer + " is empty");
        }
        return lines.get(0);
    }
}
