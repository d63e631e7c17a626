package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.ClassPath;
import dev.jriffle.agent.jvm.Modules;
import dev.jriffle.agent.jvm.OwnJar;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.Startup;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.zip.ZipFile;

/** The {@code launch} event: what it takes to start this JVM again without its build tool. */
final class Launch {
    private static final String[] OWN_PROPERTIES = {"session", "plan", "relaunched", "id", "seed", "mode", "control"};
    private static final String BOOT_FLAG = "-Xbootclasspath/p:";
    private static final String PATCH_FLAG = "--patch-module=";
    private static final String AGENT_FLAG = "-javaagent:";
    private static final String ZONE = "user.timezone";

    private Launch() {}

    /** Null if this JVM cannot tell, so that every execution goes through the build. */
    static Json describe(Subject first) {
        if (Reflect.find("java.lang.management.ManagementFactory", null) == null) {
            return null;
        }
        try {
            return new Json().put("event", "launch").put("arguments", arguments()).put("class_path", ClassPath.of(first.type))
                    .put("properties", changedProperties()).put("environment", new TreeMap<>(System.getenv()))
                    .put("assertions", first.type != null && first.type.desiredAssertionStatus());
        } catch (IOException e) {
            return null;
        }
    }

    private static List<String> arguments() throws IOException {
        List<String> kept = new ArrayList<>();
        for (String argument : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            String rest = isOwn(argument) ? null : withoutBootJar(argument);
            if (rest != null) {
                kept.add(rest);
            }
        }
        return kept;
    }

    private static boolean isOwn(String argument) throws IOException {
        for (String property : OWN_PROPERTIES) {
            if (argument.startsWith("-Djriffle." + property + "=")) {
                return true;
            }
        }
        return argument.startsWith(AGENT_FLAG)
                && new File(argument.substring(AGENT_FLAG.length())).getCanonicalFile().equals(OwnJar.file().getCanonicalFile());
    }

    /** The user's own patch may share the flag. Null if nothing is left of it. */
    private static String withoutBootJar(String argument) {
        boolean isPatch = argument.startsWith(PATCH_FLAG);
        if (!isPatch && !argument.startsWith(BOOT_FLAG)) {
            return argument;
        }
        String flag = isPatch ? argument.substring(0, argument.indexOf('=', PATCH_FLAG.length()) + 1) : BOOT_FLAG;
        List<String> others = new ArrayList<>();
        for (String entry : argument.substring(flag.length()).split(File.pathSeparator)) {
            if (!isBootJar(entry)) {
                others.add(entry);
            }
        }
        return others.isEmpty() ? null : flag + String.join(File.pathSeparator, others);
    }

    private static boolean isBootJar(String path) {
        try (ZipFile jar = new ZipFile(path)) {
            return jar.getEntry("META-INF/jriffle.properties") != null;
        } catch (IOException e) {
            return false;
        }
    }

    private static Map<String, String> changedProperties() {
        Map<String, String> changed = new TreeMap<>();
        Properties now = System.getProperties();
        for (String name : now.stringPropertyNames()) {
            String value = now.getProperty(name);
            if (value != null && !value.equals(Startup.property(name))) {
                changed.put(name, value);
            }
        }
        // The JDK notes the machine's zone there by itself.
        if (changed.containsKey(ZONE) && changed.get(ZONE).equals(machineZone())) {
            changed.remove(ZONE);
        }
        return changed;
    }

    private static Object machineZone() {
        try {
            Modules.openPackageOf(TimeZone.class);
            return Reflect.callStatic(TimeZone.class, "getSystemTimeZoneID", Startup.property("java.home"));
        } catch (RuntimeException e) {
            // The zone then counts as the build's own choice, and is left alone.
            return null;
        }
    }
}
