package dev.jriffle.agent.warm;

import dev.jriffle.agent.jvm.ClassPath;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The entries of the class path that each plan loads anew. As a transformer it changes nothing, and only watches. */
public final class ProjectClasses implements ClassFileTransformer {
    private final URL[] entries;
    private final Set<File> files = new HashSet<>();
    private volatile boolean areDoubled;

    public ProjectClasses(List<String> paths) throws IOException {
        entries = new URL[paths.size()];
        for (int i = 0; i < entries.length; i++) {
            File file = new File(paths.get(i)).getCanonicalFile();
            files.add(file);
            entries[i] = file.toURI().toURL();
        }
        // Loads what the transformer needs, which it could not do safely itself.
        ClassPath.fileOf(new File("").toURI().toURL());
    }

    public FreshLoader newLoader() {
        return new FreshLoader(entries);
    }

    /** Whether a library has loaded one of them for itself, and so works with another copy than the tests do. */
    public boolean areDoubled() {
        return areDoubled;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        CodeSource source = domain == null || loader != ClassLoader.getSystemClassLoader() ? null : domain.getCodeSource();
        if (source != null && source.getLocation() != null && files.contains(ClassPath.fileOf(source.getLocation()))) {
            areDoubled = true;
        }
        return null;
    }
}
