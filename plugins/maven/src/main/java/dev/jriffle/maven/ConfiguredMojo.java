package dev.jriffle.maven;

import dev.jriffle.plugin.Option;
import java.util.Map;
import java.util.TreeMap;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugins.annotations.Parameter;

/** The elements of {@code <configuration>} that become flags. They are text, as the binary checks them. */
abstract class ConfiguredMojo extends AbstractMojo {
    // scripts/package writes the options here.

    // NonDex's elements. Maven before 3.9 drops an undeclared one without a word.

    /** NonDex's name for runs. */
    @Parameter
    private String numRuns;

    /** NonDex's name for apiPattern. */
    @Parameter
    private String filter;

    /** NonDex's; ignored with a warning. */
    @Parameter
    private String start;

    /** NonDex's; ignored with a warning. */
    @Parameter
    private String end;

    /** NonDex's; ignored with a warning. */
    @Parameter
    private String rerun;

    /** NonDex's; ignored with a warning. */
    @Parameter
    private String numRunsWithoutShuffling;

    /** NonDex's; ignored with a warning. */
    @Parameter
    private String executionId;

    /** NonDex's; ignored with a warning. */
    @Parameter
    private String runId;

    /** NonDex's; ignored with a warning. */
    @Parameter
    private String loggingLevel;

    /** The elements that are set, by the name of their property. */
    final Map<String, Object> configuration() {
        Map<String, Object> values = options();
        if ("ONE".equals(mode) || "FULL".equals(mode)) {
            values.put("nondexMode", values.remove(Option.MODE.property()));
        }
        values.put("nondexRuns", numRuns);
        values.put("nondexFilter", filter);
        values.put("nondexStart", start);
        values.put("nondexEnd", end);
        values.put("nondexRerun", rerun);
        values.put("nondexRunsWithoutShuffling", numRunsWithoutShuffling);
        values.put("nondexExecid", executionId);
        values.put("nondexRunId", runId);
        values.put("nondexLogging", loggingLevel);
        values.values().removeIf(value -> value == null);
        return values;
    }
}
