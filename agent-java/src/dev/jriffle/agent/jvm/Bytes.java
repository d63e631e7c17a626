package dev.jriffle.agent.jvm;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads whole streams. It avoids NIO, whose channels close when a test leaves its thread interrupted. */
public final class Bytes {
    private Bytes() {}

    /** Closes the stream. */
    public static byte[] of(InputStream stream) throws IOException {
        try (InputStream in = stream) {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            byte[] buffer = new byte[8192];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                all.write(buffer, 0, count);
            }
            return all.toByteArray();
        }
    }

    public static byte[] of(File file) throws IOException {
        return of(new FileInputStream(file));
    }

    /** The lines that are not empty. */
    public static List<String> lines(byte[] utf8) {
        List<String> lines = new ArrayList<>();
        for (String line : new String(utf8, StandardCharsets.UTF_8).replace('\r', '\n').split("\n")) {
            if (!line.isEmpty()) {
                lines.add(line);
            }
        }
        return lines;
    }
}
