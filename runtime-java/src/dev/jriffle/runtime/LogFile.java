package dev.jriffle.runtime;

import java.io.FileOutputStream;
import java.io.IOException;

/** The file that a system property names, if it is set. It is unbuffered, since a test may hang or end the JVM. */
final class LogFile {
    private final String property;
    private final FileOutputStream out;

    LogFile(String property) {
        this.property = property;
        String path = System.getProperty(property);
        try {
            out = path == null ? null : new FileOutputStream(path, true);
        } catch (IOException e) {
            throw Settings.malformed(property, e.getMessage());
        }
    }

    boolean isOpen() {
        return out != null;
    }

    void write(String line) {
        try {
            if (out != null) {
                out.write(line.getBytes("UTF-8"));
            }
        } catch (IOException e) {
            Boot.stop("cannot write " + System.getProperty(property) + ": " + e.getMessage());
        }
    }
}
