package dev.jriffle.agent.footprint;

import dev.jriffle.agent.footprint.Footprint.Use;
import dev.jriffle.agent.rewrite.Edit;
import dev.jriffle.agent.rewrite.Transformer;
import java.io.File;
import java.nio.file.StandardOpenOption;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.ZipEntry;

/** The hooks in the JDK's methods that open a file, or an entry of a jar. */
public final class FileHooks implements Edit {
    private static final List<String> CLASSES = Arrays.asList(
            "java.io.FileInputStream", "java.io.FileOutputStream", "java.io.RandomAccessFile", "java.util.zip.ZipFile",
            "sun.nio.fs.UnixFileSystemProvider", "sun.nio.fs.WindowsFileSystemProvider");
    private static final AtomicBoolean IS_INSTALLED = new AtomicBoolean();
    private static final String FOLDER = System.getProperty("user.dir");

    FileHooks() {}

    /** It waits for the project's code, so that a build tool's JVM is left alone. */
    static void install() {
        if (!IS_INSTALLED.getAndSet(true)) {
            Transformer.editAgain(CLASSES);
        }
    }

    @Override
    public String name() {
        return "files";
    }

    @Override
    public boolean isWantedIn(String className, ClassLoader loader, ProtectionDomain domain) {
        return loader == null && IS_INSTALLED.get() && CLASSES.contains(className.replace('/', '.'));
    }

    public static void reading(Object file) {
        if (file instanceof ZipEntry) {
            String entry = ((ZipEntry) file).getName();
            if (!entry.endsWith(".class") || Footprints.own.hasPackageOf(entry)) {
                read("/" + entry);
            }
        } else if (file != null) {
            read(pathOf(file));
        }
    }

    public static void writing(Object file) {
        if (file != null) {
            Footprints.note(Use.wrote, pathOf(file));
        }
    }

    /** @param how the mode of a RandomAccessFile, or a set of options */
    public static void opening(Object file, Object how) {
        reading(file);
        Object[] options = how instanceof Set ? ((Set<?>) how).toArray() : new Object[] {how};
        for (Object option : options) {
            if (option == StandardOpenOption.WRITE || option == StandardOpenOption.APPEND || option instanceof String && !option.equals("r")) {
                writing(file);
            }
        }
    }

    private static void read(String path) {
        if (!path.endsWith(".jar")) {
            Footprints.note(path.endsWith(".class") || Callers.isProjectReading() ? Use.read : Use.kept, path);
        }
    }

    /** File.getAbsolutePath would ask a security manager. */
    private static String pathOf(Object file) {
        File given = new File(file.toString());
        return (given.isAbsolute() ? given : new File(FOLDER, given.getPath())).getPath().replace('\\', '/');
    }
}
