package dev.jriffle.gradle;

import dev.jriffle.plugin.Options;
import dev.jriffle.plugin.Platform;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gradle.StartParameter;

/** The build that the binary starts: this Gradle on this JDK, with what the user gave this build. */
final class NestedBuild {
    /** This build's daemon is busy, so another starts. It stays warm between jriffle's runs, and then ends. */
    private static final String IDLE_TIMEOUT = "-Dorg.gradle.daemon.idletimeout=30000";

    private NestedBuild() {}

    /** Whether jriffle started this build, in which case starting it again would never end. */
    static boolean isRunning() {
        return System.getProperty("jriffle.session") != null;
    }

    static List<String> command(File gradleHome, StartParameter start, List<String> tasks) {
        List<String> command = new ArrayList<>();
        command.add(new File(gradleHome, Platform.isWindows() ? "bin/gradle.bat" : "bin/gradle").getPath());
        addProperties(command, "-P", start.getProjectProperties());
        addProperties(command, "-D", start.getSystemPropertiesArgs());
        command.add(IDLE_TIMEOUT);
        start.getInitScripts().forEach(script -> command.add("--init-script=" + script.getAbsolutePath()));
        start.getIncludedBuilds().forEach(build -> command.add("--include-build=" + build.getAbsolutePath()));
        start.getExcludedTaskNames().forEach(task -> command.add("--exclude-task=" + task));
        if (start.isOffline()) {
            command.add("--offline");
        }
        // Left out where it is the default, since the command is printed for others to replay.
        File usual = new File(System.getProperty("user.home"), ".gradle");
        if (System.getenv("GRADLE_USER_HOME") != null || !start.getGradleUserHomeDir().equals(usual)) {
            command.add("--gradle-user-home=" + start.getGradleUserHomeDir().getAbsolutePath());
        }
        command.addAll(tasks);
        return command;
    }

    static void setUp(Map<String, String> environment) {
        File home = new File(System.getProperty("java.home"));
        boolean insideJdk8 = home.getName().equals("jre") && new File(home.getParentFile(), "lib/tools.jar").isFile();
        environment.put("JAVA_HOME", insideJdk8 ? home.getParent() : home.getPath());
    }

    private static void addProperties(List<String> command, String flag, Map<String, String> properties) {
        new TreeMap<>(properties).forEach((name, value) -> {
            // jriffle.version is the build's own, and may say which plugin to load.
            if (!Options.isOurs(name) || name.equals("jriffle.version")) {
                command.add(flag + name + "=" + value);
            }
        });
    }
}
