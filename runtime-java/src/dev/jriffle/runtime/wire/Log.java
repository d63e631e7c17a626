package dev.jriffle.runtime.wire;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** This JVM's log. Each line is one unbuffered write, so a crash or a hang loses none. */
public final class Log {
    /** Null if the plan asks for no log. */
    private static String path;
    private static String intact;
    private static volatile FileOutputStream out;

    private Log() {}

    /** An earlier log is left for the collector to close, since some thread may still be writing a line. */
    static synchronized void prepare(Settings harness) {
        out = null;
        path = harness.has("log") ? harness.get("log").value() : null;
        intact = harness.has("intact") ? harness.get("intact").value() : null;
    }

    public static boolean isOn() {
        return path != null;
    }

    /** The first write does this too, but a security manager may forbid it by then. */
    public static synchronized void open() {
        if (out != null || path == null) {
            return;
        }
        try {
            File file = new File(path);
            if (file.isDirectory()) {
                int number = 0;
                do {
                    file = new File(path, Integer.toString(++number));
                } while (!file.createNewFile());
            }
            out = new FileOutputStream(file, true);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** @param line without its end */
    public static void write(String line) {
        if (out == null) {
            open();
        }
        FileOutputStream file = out;
        try {
            if (file != null) {
                file.write(line.concat("\n").getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private static Error unwritable(IOException cause) {
        // Deleting needs no space, and tells this halt from a test that ends the JVM.
        if (intact != null) {
            new File(intact).delete();
        }
        return Stderr.halt("cannot write the log to " + path + ": " + cause.getMessage());
    }
}
