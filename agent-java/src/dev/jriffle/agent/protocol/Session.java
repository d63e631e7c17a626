package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.OwnJar;
import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.runtime.wire.Plan;
import dev.jriffle.runtime.wire.Settings;
import java.io.File;
import java.io.IOException;
import java.util.List;

/** The run of the jriffle binary that this JVM belongs to. */
public final class Session {
    private static final String FOLDER = Startup.property("jriffle.session");

    private Session() {}

    public static boolean hasEnded() {
        return FOLDER != null && !folder().exists();
    }

    static File folder() {
        return new File(FOLDER);
    }

    /** The plan's entries for the harness. */
    public static Settings plan() {
        return Plan.ofJvm().harness();
    }

    /** The path of the jriffle binary. */
    public static String binary() throws IOException {
        File pointer = new File(FOLDER != null ? folder() : OwnJar.file().getParentFile(), "jriffle");
        List<String> lines = Bytes.lines(Bytes.of(pointer));
        if (lines.isEmpty()) {
            throw new IOException(pointer + " is empty");
        }
        return lines.get(0);
    }
}
