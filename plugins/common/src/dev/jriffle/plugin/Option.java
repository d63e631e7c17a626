package dev.jriffle.plugin;

import java.util.Arrays;
import java.util.List;

/**
 * A flag of the binary that the plugins offer. The binary checks its value and holds its default.
 * The constants follow from the table in crates/cli/src/options.rs, whose test prints them when they differ.
 */
public enum Option {
    RUNS("runs", "--runs", "N", "Executions of each kind after the stock run, up to 100000 [default: 3]",
            "test"),
    SEED("seed", "--seed", "N", "A 64-bit integer from which the executions follow, or `random` [default: 1]",
            "test"),
    MODE("mode", "--mode", "MODE", "The mode of every execution: off, reverse, stable, full, stable2 or full2 [default: reverse once, then stable2]",
            "test"),
    VARY("vary", "--vary", "KINDS", "The kinds of hidden input to vary, separated by commas, or `all` [default: collections]",
            "test"),
    SHARD("shard", "--shard", "K/N", "Run the Kth of N shares of the executions; `jriffle report` merges them",
            "test"),
    CHANGED_SINCE("changedSince", "--changed-since", "REF", "Explore only the tests that a change since this Git commit or branch can reach",
            "test"),
    DEBUG("debug", "--debug", null, "Go on to find the cause of each finding; a baseline with causes implies it",
            "test"),
    BUDGET("budget", "--budget", "N", "The most launches to spend on debugging one test [default: 100]",
            "test", "debug", "fix"),
    TESTS("tests", "--tests", "FILTER", "Run only these tests: names, with `*` for any text and a leading `!` to exclude",
            "test", "debug", "replay", "verify", "fix"),
    INCLUDE("include", "--include", "NAMES", "Shuffle only these: names from `jriffle apis`, or class-name prefixes of callers",
            "test", "debug", "replay", "verify", "fix"),
    EXCLUDE("exclude", "--exclude", "NAMES", "Leave these unshuffled; names as for include",
            "test", "debug", "replay", "verify", "fix"),
    API_PATTERN("apiPattern", "--api-pattern", "REGEX", "Shuffle only the APIs, or the JDK methods, whose whole name this Java regex matches",
            "test", "debug", "replay", "verify", "fix"),
    TIMEOUT("timeout", "--timeout", "SECS", "How long one test may take before it counts as hanging [default: from the stock run]",
            "test", "debug", "replay", "verify", "fix"),
    MAX_DELAY("maxDelay", "--max-delay", "MILLIS", "For the kind timing: the longest that one thread or task is late [default: 250]",
            "test", "debug", "replay", "verify", "fix"),
    MAX_DELAY_SUM("maxDelaySum", "--max-delay-sum", "MILLIS", "For the kind timing: the longest that all delays together hold up one test [default: three times --max-delay]",
            "test", "debug", "replay", "verify", "fix"),
    JOBS("jobs", "--jobs", "N", "Executions to run side by side, up to 1024; the tests must share no port or file [default: 1]",
            "test", "debug", "replay", "verify", "fix"),
    OUT("out", "--out", "DIR", "The results folder [default: .jriffle]",
            "test", "debug", "replay", "verify", "fix", "nulls"),
    BASELINE("baseline", "--baseline", "FILE", "Accept the findings that this file lists, and fail only on new ones",
            "test", "debug", "nulls"),
    WRITE_BASELINE("writeBaseline", "--write-baseline", null, "Add the new findings to the baseline file, and drop its stale entries",
            "test", "debug", "nulls"),
    FORMAT("format", "--format", "FORMAT", "How to print the result [default: text]",
            "test", "debug", "replay", "verify", "fix", "nulls"),
    FROM("from", "--from", "REPORTS", "Debug the tests that failed in this JUnit XML file or folder of a CI run",
            "debug"),
    APPLY("apply", "--apply", null, "Make the edits of the proved patches in the project: all of them, or none",
            "fix"),
    AFTER("after", "--after", "FILTER", "Also run these tests, which the replayed test needs; their outcome does not count",
            "replay"),
    ONLY("only", "--only", "API@SITE[#CALLS]", "Change only this choice, setting or delay, as `jriffle debug` prints it",
            "replay"),
    OTHERS("others", "--others", "N", "With only, the seed of the other identity hashes and Set.of orders",
            "replay"),
    BUNDLE("bundle", "--bundle", "FILE", "Serve the clock and random reads that `jriffle debug` stored for a flaky test",
            "replay"),
    DEBUGGER("debugger", "--debugger", "PORT", "Wait for a debugger on this machine's PORT [default: 5005]",
            "replay"),
    PACKAGES("packages", "--packages", "PREFIXES", "For nulls: report only on the classes of these packages and those below them",
            "nulls"),
    MIN_CONFIDENCE("minConfidence", "--min-confidence", "C", "For nulls: list only the sites with at least this confidence, from 0 to 1 [default: 0]",
            "nulls"),
    LIST_UNLIKELY("listUnlikely", "--list-unlikely", null, "For nulls: also list the sites whose null is probably ruled out",
            "nulls"),
    TOP("top", "--top", "N", "For nulls: list only the first N methods and the first N sites",
            "nulls");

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

    /** Whether a command of the binary, such as {@code test}, takes this option. */
    public boolean appliesTo(String command) {
        return commands.contains(command);
    }
}
