package dev.jriffle.agent.jvm;

import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;

/** Tells the project's classes from those of its libraries. */
public final class OwnCode {
    private final Set<String> packages;

    /** @param packages with dots; their classes count although they come from a jar, as those of another module may */
    public OwnCode(Collection<String> packages) {
        this.packages = new TreeSet<>(packages);
    }

    /** Where a class of the program or a library comes from. Null for one of the JDK's, and for most that are generated. */
    public static URL origin(ClassLoader loader, ProtectionDomain domain) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        boolean isJdk = loader == null || loader == ClassLoader.getSystemClassLoader().getParent();
        return source == null || isJdk ? null : source.getLocation();
    }

    /** @param name with slashes */
    public boolean holds(String name, ClassLoader loader, ProtectionDomain domain) {
        URL origin = origin(loader, domain);
        boolean isInFolder = origin != null && origin.getProtocol().equals("file") && origin.getPath().endsWith("/");
        return isInFolder || loader != null && hasPackageOf(name);
    }

    /** @param path of a class or its file, with slashes */
    public boolean hasPackageOf(String path) {
        return packages.contains(path.substring(0, Math.max(0, path.lastIndexOf('/'))).replace('/', '.'));
    }
}
