package dev.jriffle.agent.jvm;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.zip.ZipFile;

/** The agent's jar. */
public final class OwnJar {
    private static final String HOOKED_CLASSES = "dev/jriffle/agent/hooked-classes.txt";

    private static volatile File file;

    private OwnJar() {}

    public static File file() throws IOException {
        if (file == null) {
            // The parent sees the boot class path, and does not open the application's jars.
            ClassLoader system = ClassLoader.getSystemClassLoader();
            URL url = (system.getParent() == null ? system : system.getParent()).getResource(HOOKED_CLASSES);
            file = url == null ? null : ClassPath.entryOf(url, HOOKED_CLASSES);
            if (file == null) {
                throw new IOException("the agent is not on the boot class path; its jar must be named agent.jar");
            }
        }
        return file;
    }

    /** The internal names of the classes that specs/frameworks has rules for, one to a line. */
    public static byte[] hookedClasses() throws IOException {
        try (ZipFile jar = new ZipFile(file())) {
            return Bytes.of(jar.getInputStream(jar.getEntry(HOOKED_CLASSES)));
        }
    }
}
