package dev.jriffle.plugin;

import java.util.Arrays;
import java.util.List;

/** A flag of the binary that the plugins offer. The binary checks its value and holds its default. */
public enum Option {
    RUNS("runs", "--runs", "N", "Shuffled executions after the stock run (default 3)", "test"),
    SEED("seed", "--seed", "N", "A 64-bit integer from which the executions follow, or random (default 1)", "test"),
    MODE("mode", "--mode", "MODE", "off, reverse, stable or full (default: reverse once, then stable)", "test"),
    SHARD("shard", "--shard", "K/N", "Run the Kth of N shares of the executions", "test"),
    DEBUG("debug", "--debug", null, "Go on to find the cause of each finding", "test"),
    BUDGET("budget", "--budget", "N", "The most launches to spend on debugging one test (default 100)", "test", "debug"),
    TESTS("tests", "--tests", "FILTER", "Run only these tests: * is any text, and a leading ! excludes", "test", "debug", "replay"),
    INCLUDE("include", "--include", "NAMES", "Shuffle only these APIs, or callers with these prefixes", "test", "debug", "replay"),
    EXCLUDE("exclude", "--exclude", "NAMES", "Leave these APIs or callers unshuffled", "test", "debug", "replay"),
    API_PATTERN("apiPattern", "--api-pattern", "REGEX", "Shuffle only the JDK methods that match", "test", "debug", "replay"),
    TIMEOUT("timeout", "--timeout", "SECS", "How long one test may take (default: from the stock run)", "test", "debug", "replay"),
    JOBS("jobs", "--jobs", "N", "Executions to run side by side (default 1)", "test", "debug", "replay"),
    OUT("out", "--out", "DIR", "The results folder (default .jriffle)", "test", "debug", "replay"),
    BASELINE("baseline", "--baseline", "FILE", "Accept the findings that this file lists", "test", "debug"),
    WRITE_BASELINE("writeBaseline", "--write-baseline", null, "Add the new findings to the baseline", "test", "debug"),
    FORMAT("format", "--format", "FORMAT", "text or json; for debug also sarif (default text)", "test", "debug", "replay"),
    AFTER("after", "--after", "FILTER", "Also run these tests, which the replayed test needs", "replay"),
    ONLY("only", "--only", "CHOICES", "Change only these choices, separated by semicolons", "replay"),
    OTHERS("others", "--others", "N", "With only, the seed of the other identity hashes", "replay"),
    DEBUGGER("debugger", "--debugger", "PORT", "Wait for a debugger on this port", "replay");

    /** The name in a build script. The property is this with {@code jriffle.} in front. */
    public final String key;
    /** What the value stands for, or null for a switch, which is true or false. */
    public final String placeholder;
    public final String description;
    final String flag;
    private final List<String> commands;

    Option(String key, String flag, String placeholder, String description, String... commands) {
        this.key = key;
        this.flag = flag;
        this.placeholder = placeholder;
        this.description = description;
        this.commands = Arrays.asList(commands);
    }

    public String property() {
        return Options.PREFIX + key;
    }

    /** Whether {@code test}, {@code debug} or {@code replay} takes this option. */
    public boolean appliesTo(String command) {
        return commands.contains(command);
    }
}
