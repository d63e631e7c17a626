package dev.jriffle.maven;

import dev.jriffle.plugin.Option;
import java.util.Map;
import java.util.TreeMap;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugins.annotations.Parameter;

/** The elements of {@code <configuration>} that become flags. They are text, as the binary checks them. */
abstract class ConfiguredMojo extends AbstractMojo {
    /** Shuffled executions after the stock run. */
    @Parameter
    private String runs;

    /** A 64-bit integer from which the executions follow, or random. */
    @Parameter
    private String seed;

    /** The mode of every execution: off, reverse, stable, full, stable2 or full2. */
    @Parameter
    private String mode;

    /** Comma-separated kinds of hidden input to vary, or all. */
    @Parameter
    private String vary;

    /** A Git commit or branch. Only the tests that a change since then can reach are explored. */
    @Parameter
    private String changedSince;

    /** K/N, to run the Kth of N shares of the executions. */
    @Parameter
    private String shard;

    /** True to go on to find the cause of each finding. */
    @Parameter
    private String debug;

    /** The most launches to spend on debugging one test. */
    @Parameter
    private String budget;

    /** Comma-separated patterns of the tests to run. */
    @Parameter
    private String tests;

    /** Shuffle only these APIs, or callers with these prefixes. */
    @Parameter
    private String include;

    /** Leave these APIs or callers unshuffled. */
    @Parameter
    private String exclude;

    /** Shuffle only the JDK methods that match this regular expression. */
    @Parameter
    private String apiPattern;

    /** The seconds that one test may take. */
    @Parameter
    private String timeout;

    /** The milliseconds that one thread or task may be late. */
    @Parameter
    private String maxDelay;

    /** The milliseconds that all delays together may hold up one test. */
    @Parameter
    private String maxDelaySum;

    /** Executions to run side by side. */
    @Parameter
    private String jobs;

    /** The results folder. */
    @Parameter
    private String out;

    /** A file that lists accepted findings. */
    @Parameter
    private String baseline;

    /** True to add the new findings to the baseline. */
    @Parameter
    private String writeBaseline;

    /** How to print the result: text, json or, for debug, sarif. */
    @Parameter
    private String format;

    /** For replay, the tests that the replayed one needs. */
    @Parameter
    private String after;

    /** For replay, the choices to change, separated by semicolons. */
    @Parameter
    private String only;

    /** With only, the seed of the other identity hashes. */
    @Parameter
    private String others;

    /** For debug, the JUnit XML of a CI run. */
    @Parameter
    private String from;

    /** For fix, whether to edit the project. */
    @Parameter
    private String apply;

    /** For replay, a file of recorded clock and random reads. */
    @Parameter
    private String bundle;

    /** For replay, the port on which to wait for a debugger. */
    @Parameter
    private String debugger;

    /** For nulls, the packages to report on. */
    @Parameter
    private String packages;

    /** For nulls, the least confidence of a listed site, from 0 to 1. */
    @Parameter
    private String minConfidence;

    /** For nulls, whether to list the sites whose null is probably ruled out. */
    @Parameter
    private String listUnlikely;

    /** For nulls, how many methods and sites to list. */
    @Parameter
    private String top;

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
    final Map<String, String> configuration() {
        Map<String, String> values = new TreeMap<>();
        values.put(Option.RUNS.property(), runs);
        values.put(Option.SEED.property(), seed);
        values.put("ONE".equals(mode) || "FULL".equals(mode) ? "nondexMode" : Option.MODE.property(), mode);
        values.put(Option.VARY.property(), vary);
        values.put(Option.CHANGED_SINCE.property(), changedSince);
        values.put(Option.SHARD.property(), shard);
        values.put(Option.DEBUG.property(), debug);
        values.put(Option.BUDGET.property(), budget);
        values.put(Option.TESTS.property(), tests);
        values.put(Option.INCLUDE.property(), include);
        values.put(Option.EXCLUDE.property(), exclude);
        values.put(Option.API_PATTERN.property(), apiPattern);
        values.put(Option.TIMEOUT.property(), timeout);
        values.put(Option.MAX_DELAY.property(), maxDelay);
        values.put(Option.MAX_DELAY_SUM.property(), maxDelaySum);
        values.put(Option.JOBS.property(), jobs);
        values.put(Option.OUT.property(), out);
        values.put(Option.BASELINE.property(), baseline);
        values.put(Option.WRITE_BASELINE.property(), writeBaseline);
        values.put(Option.FORMAT.property(), format);
        values.put(Option.AFTER.property(), after);
        values.put(Option.ONLY.property(), only);
        values.put(Option.OTHERS.property(), others);
        values.put(Option.FROM.property(), from);
        values.put(Option.APPLY.property(), apply);
        values.put(Option.BUNDLE.property(), bundle);
        values.put(Option.DEBUGGER.property(), debugger);
        values.put(Option.PACKAGES.property(), packages);
        values.put(Option.MIN_CONFIDENCE.property(), minConfidence);
        values.put(Option.LIST_UNLIKELY.property(), listUnlikely);
        values.put(Option.TOP.property(), top);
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
