package dev.jriffle.agent.jvm;

import java.io.File;
import java.io.IOException;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Finds the class that this JVM was started with. */
public final class MainClass {
    private MainClass() {}

    /** Empty if the JVM was not started by {@code java}. */
    public static String name() {
        String given = Startup.property("sun.java.command");
        String command = (given == null ? "" : given) + " ";
        String classPath = Startup.property("java.class.path");
        // Under -jar the class path is the jar, whose name may hold spaces. JDK 8 adds the agents' jars to it.
        String first = classPath == null ? "" : classPath.split(File.pathSeparator, -1)[0];
        if (!first.isEmpty() && command.startsWith(first + " ")) {
            try (JarFile jar = new JarFile(first, false)) {
                Manifest manifest = jar.getManifest();
                String main = manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
                if (main != null) {
                    return main.trim();
                }
            } catch (IOException e) {
                // It is a folder that is named like the main class.
            }
        }
        String word = command.substring(0, command.indexOf(' '));
        return Startup.property("jdk.module.main") == null ? word.replace('/', '.') : word.substring(word.indexOf('/') + 1);
    }
}
