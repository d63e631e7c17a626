package dev.jriffle.agent.jvm;

import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Flattens the class loaders of a test into one class path that outlives the build tool's temporary files. */
public final class ClassPath {
    /** Build tools load these from their own jars where the project does not declare them. */
    private static final String[] FRAMEWORK_RESOURCES = {
        "org/junit/platform/launcher/Launcher.class",
        "org/junit/platform/engine/TestEngine.class",
        "org/junit/platform/commons/JUnitException.class",
        "META-INF/services/org.junit.platform.engine.TestEngine",
        "org/junit/jupiter/api/Test.class",
        "org/opentest4j/TestAbortedException.class",
        "org/junit/runner/JUnitCore.class",
        "org/hamcrest/SelfDescribing.class",
        "org/testng/TestNG.class",
        "com/beust/jcommander/JCommander.class",
    };

    private static volatile ClassLoader frameworkLoader;

    private final List<String> entries = new ArrayList<>();
    private final Set<File> seen = new HashSet<>();

    private ClassPath() {}

    /** Notes where the framework that runs the tests was loaded from. */
    public static void frameworkIs(Object part) {
        frameworkLoader = part.getClass().getClassLoader();
    }

    /** @param testClass may be null */
    public static List<String> of(Class<?> testClass) throws IOException {
        ClassPath path = new ClassPath();
        ClassLoader system = ClassLoader.getSystemClassLoader();
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        path.seen.add(OwnJar.file().getCanonicalFile());
        path.addChain(testClass != null ? testClass.getClassLoader() : context, system);
        for (ClassLoader loader : new ClassLoader[] {frameworkLoader, context}) {
            for (int i = 0; loader != null && i < FRAMEWORK_RESOURCES.length; i++) {
                for (URL resource : Collections.list(loader.getResources(FRAMEWORK_RESOURCES[i]))) {
                    path.add(entryOf(resource, FRAMEWORK_RESOURCES[i]));
                }
            }
        }
        return path.entries;
    }

    /** The jar or folder that holds a resource, or null if that is no file. */
    static File entryOf(URL resource, String name) throws MalformedURLException {
        String text = resource.toString();
        if (!text.endsWith(name)) {
            return null;
        }
        String base = text.substring(0, text.length() - name.length());
        boolean inJar = base.startsWith("jar:") && base.endsWith("!/");
        return fileOf(new URL(inJar ? base.substring("jar:".length(), base.length() - "!/".length()) : base));
    }

    /** Null if it is no file. */
    public static File fileOf(URL url) {
        if (!url.getProtocol().equals("file")) {
            return null;
        }
        try {
            return new File(url.toURI());
        } catch (URISyntaxException | IllegalArgumentException e) {
            // File.toURL escapes nothing.
            return new File(url.getPath());
        }
    }

    /** Parents first. A loader that is cut off from the system's, as for tests inside Maven, gets none of its entries. */
    private void addChain(ClassLoader loader, ClassLoader system) throws IOException {
        if (loader == null || loader == system.getParent()) {
            return;
        }
        addChain(loader.getParent(), system);
        if (loader instanceof URLClassLoader) {
            for (URL url : ((URLClassLoader) loader).getURLs()) {
                add(fileOf(url));
            }
        } else if (loader == system) {
            for (String entry : Startup.property("java.class.path").split(File.pathSeparator)) {
                add(entry.isEmpty() ? null : new File(entry));
            }
        }
    }

    private void add(File entry) throws IOException {
        if (entry == null || !seen.add(entry.getCanonicalFile())) {
            return;
        }
        String listed = entry.isFile() ? listedInstead(entry) : null;
        if (listed == null) {
            entries.add(entry.getAbsolutePath());
            return;
        }
        for (String url : listed.trim().split("\\s+")) {
            add(fileOf(new URL(entry.getAbsoluteFile().toURI().toURL(), url)));
        }
    }

    /** The Class-Path of a jar that holds nothing but its manifest; otherwise null. */
    private static String listedInstead(File file) {
        try (JarFile jar = new JarFile(file, false)) {
            if (jar.size() > 2) {
                return null;
            }
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (!entry.isDirectory() && !entry.getName().equalsIgnoreCase(JarFile.MANIFEST_NAME)) {
                    return null;
                }
            }
            Manifest manifest = jar.getManifest();
            return manifest == null ? null : manifest.getMainAttributes().getValue("Class-Path");
        } catch (IOException e) {
            return null;
        }
    }
}
