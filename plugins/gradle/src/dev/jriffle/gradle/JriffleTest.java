package dev.jriffle.gradle;

import org.gradle.api.tasks.options.Option;

/** Runs {@code jriffle test}. */
public class JriffleTest extends OptionsTask {
    @Override
    final String command() {
        return "test";
    }

    // scripts/package writes the options here.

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
