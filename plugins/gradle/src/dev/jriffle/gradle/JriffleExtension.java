package dev.jriffle.gradle;

import dev.jriffle.plugin.Binary;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.gradle.api.provider.Provider;

/**
 * The {@code jriffle} block. Its properties are plain, so that {@code runs = 5} works in the Kotlin DSL of every Gradle.
 * A path is a string, a file or a provider of one, and a relative path starts at the root project.
 */
public class JriffleExtension {
    private List<String> testTasks = new ArrayList<>();
    private Boolean failOnFindings;
    private Boolean skip;
    private Object binary;

    // scripts/package writes the options here.

    /** The names of the tasks that run the tests; by default test. */
    public List<String> getTestTasks() {
        return testTasks;
    }

    public void setTestTasks(List<String> testTasks) {
        this.testTasks = new ArrayList<>(testTasks);
    }

    /** Whether new findings fail the build, as they do by default. */
    public Boolean getFailOnFindings() {
        return failOnFindings;
    }

    public void setFailOnFindings(Boolean failOnFindings) {
        this.failOnFindings = failOnFindings;
    }

    /** Whether to do nothing. */
    public Boolean getSkip() {
        return skip;
    }

    public void setSkip(Boolean skip) {
        this.skip = skip;
    }

    /** A jriffle binary to use in place of the one for this platform. */
    public Object getBinary() {
        return binary;
    }

    public void setBinary(Object binary) {
        this.binary = binary;
    }

    /** What is set, by the name of its property. */
    final Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>();
        options().forEach((property, value) -> settings.put(property, text(value)));
        settings.put(Settings.TEST_TASKS, text(testTasks));
        settings.put(Settings.FAIL_ON_FINDINGS, text(failOnFindings));
        settings.put(Settings.SKIP, text(skip));
        settings.put(Binary.PROPERTY, text(binary));
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    private static String text(Object value) {
        if (value instanceof Provider) {
            return text(((Provider<?>) value).getOrNull());
        }
        if (value instanceof Collection) {
            return ((Collection<?>) value).stream().map(JriffleExtension::text).collect(Collectors.joining(","));
        }
        return value == null ? "" : value.toString();
    }
}
