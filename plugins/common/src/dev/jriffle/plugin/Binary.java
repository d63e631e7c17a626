package dev.jriffle.plugin;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.zip.CRC32;

/** Provides a jriffle binary that can be started. */
public final class Binary {
    public static final String PROPERTY = "jriffle.binary";

    private Binary() {}

    /** The binary that the user named. */
    public static File given(File file) throws JriffleException {
        if (!file.isFile() || !file.canExecute()) {
            throw new JriffleException(PROPERTY + " is " + file + ", which is not an executable file");
        }
        return file.getAbsoluteFile();
    }

    /**
     * An executable copy of the resolved artifact, in the user's cache. A repository keeps no permissions and may be
     * read-only, and in a shared temporary folder another user could swap the file.
     */
    public static File install(File artifact) throws JriffleException {
        Path cache = cache();
        try {
            byte[] bytes = Files.readAllBytes(artifact.toPath());
            CRC32 checksum = new CRC32();
            checksum.update(bytes);
            Path folder = cache.resolve("bin").resolve(Platform.VERSION + "-" + Long.toHexString(checksum.getValue()));
            Path binary = folder.resolve(Platform.isWindows() ? "jriffle.exe" : "jriffle");
            if (!holds(binary, bytes)) {
                write(binary, bytes);
            }
            return binary.toFile();
        } catch (IOException e) {
            throw new JriffleException("cannot copy " + artifact + " to " + cache + ": " + e
                    + ". Set JRIFFLE_CACHE_DIR to a folder that you can write to.", e);
        }
    }

    private static boolean holds(Path binary, byte[] bytes) throws IOException {
        return Files.isExecutable(binary) && Arrays.equals(Files.readAllBytes(binary), bytes);
    }

    /** Renames into place, so that a build running beside this one never starts half a file. */
    private static void write(Path binary, byte[] bytes) throws IOException {
        Path staged = Files.createTempFile(Files.createDirectories(binary.getParent()), "jriffle", ".part");
        try {
            Files.write(staged, bytes);
            if (!Platform.isWindows()) {
                Files.setPosixFilePermissions(staged, PosixFilePermissions.fromString("rwx------"));
            }
            Files.move(staged, binary, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // Windows cannot replace the copy that another build has just started.
            if (!holds(binary, bytes)) {
                throw e;
            }
        } finally {
            Files.deleteIfExists(staged);
        }
    }

    private static Path cache() {
        Path home = Paths.get(System.getProperty("user.home"));
        Path caches = Platform.isWindows()
                ? variable("LOCALAPPDATA", home.resolve("AppData").resolve("Local"))
                : variable("XDG_CACHE_HOME", home.resolve(".cache"));
        return variable("JRIFFLE_CACHE_DIR", caches.resolve("jriffle")).toAbsolutePath();
    }

    private static Path variable(String name, Path otherwise) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? otherwise : Paths.get(value);
    }
}
