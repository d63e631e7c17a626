package dev.jriffle.gradle;

import static dev.jriffle.plugin.Option.CHANGED_SINCE;
import static dev.jriffle.plugin.Option.DEBUG;
import static dev.jriffle.plugin.Option.MODE;
import static dev.jriffle.plugin.Option.RUNS;
import static dev.jriffle.plugin.Option.SEED;
import static dev.jriffle.plugin.Option.SHARD;
import static dev.jriffle.plugin.Option.VARY;

import java.util.List;
import org.gradle.api.tasks.options.Option;

/** Runs {@code jriffle test}. */
public class JriffleTest extends OptionsTask {
    @Override
    final String command() {
        return "test";
    }

    @Option(option = "runs", description = "Shuffled executions after the stock run.")
    public void setRuns(String value) {
        choose(RUNS, value);
    }

    @Option(option = "seed", description = "A 64-bit integer, or random.")
    public void setSeed(String value) {
        choose(SEED, value);
    }

    @Option(option = "mode", description = "off, reverse, stable, full, stable2 or full2.")
    public void setMode(String value) {
        choose(MODE, value);
    }

    @Option(option = "vary", description = "The kinds of hidden input to vary, or all.")
    public void setVary(List<String> value) {
        choose(VARY, String.join(",", value));
    }

    @Option(option = "changed-since", description = "Explores only the tests that a change since this Git commit or branch can reach.")
    public void setChangedSince(String value) {
        choose(CHANGED_SINCE, value);
    }

    @Option(option = "shard", description = "K/N: runs the Kth of N shares of the executions.")
    public void setShard(String value) {
        choose(SHARD, value);
    }

    // Gradle takes --debug for itself.
    @Option(option = "find-causes", description = "Goes on to find the cause of each finding.")
    public void setDebug(boolean value) {
        choose(DEBUG, String.valueOf(value));
    }

    @Option(option = "nondexRuns", description = "NonDex's name for --runs.")
    public void setNondexRuns(String value) {
        chosen.put("nondexRuns", value);
    }

    @Option(option = "nondexSeed", description = "NonDex's name for --seed.")
    public void setNondexSeed(String value) {
        chosen.put("nondexSeed", value);
    }

    @Option(option = "nondexMode", description = "NonDex's name for --mode.")
    public void setNondexMode(String value) {
        chosen.put("nondexMode", value);
    }
}
