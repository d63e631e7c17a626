package dev.jriffle.gradle;

import dev.jriffle.plugin.Binary;
import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Options;
import dev.jriffle.plugin.Runs;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.gradle.api.Project;

/** Gathers settings, by the name of their property. */
final class Settings {
    static final String TEST_TASKS = "jriffle.testTasks";
    static final String FAIL_ON_FINDINGS = "jriffle.failOnFindings";
    static final String SKIP = "jriffle.skip";
    /** Those that are not flags of the binary. A build may keep the plugin's version in the last. */
    static final List<String> HANDLED =
            Arrays.asList(TEST_TASKS, FAIL_ON_FINDINGS, SKIP, Runs.PROPERTY, Binary.PROPERTY, "jriffle.version");

    private Settings() {}

    /** The blocks from the root down to {@code project}, then its properties. Later ones win. */
    static Map<String, String> of(Project project) {
        Map<String, String> settings = blocks(project);
        settings.putAll(ours(project.getExtensions().getExtraProperties().getProperties()));
        return settings;
    }

    static Map<String, String> ours(Map<?, ?> properties) {
        Map<String, String> ours = new TreeMap<>();
        properties.forEach((name, value) -> {
            if (value != null && Options.isOurs(name.toString())) {
                ours.put(name.toString(), value.toString());
            }
        });
        return ours;
    }

    /** A misspelt value is an error, as reading it as false could let findings through. */
    static boolean isOn(Map<String, String> settings, String name, boolean otherwise) throws JriffleException {
        String value = settings.getOrDefault(name, String.valueOf(otherwise));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new JriffleException(name + " is '" + value + "': use true or false");
        }
        return Boolean.parseBoolean(value);
    }

    private static Map<String, String> blocks(Project project) {
        Map<String, String> settings = project.getParent() == null ? new TreeMap<>() : blocks(project.getParent());
        JriffleExtension block = project.getExtensions().findByType(JriffleExtension.class);
        if (block != null) {
            settings.putAll(block.settings());
        }
        return settings;
    }
}
