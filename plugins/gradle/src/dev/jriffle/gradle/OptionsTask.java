package dev.jriffle.gradle;

import org.gradle.api.tasks.options.Option;

/** The command-line options of the tasks that run tests. */
public abstract class OptionsTask extends LaunchingTask {
    // scripts/package writes the options here.

    @Option(option = "nondexFilter", description = "NonDex's name for --api-pattern.")
    public void setNondexFilter(String value) {
        chosen.put("nondexFilter", value);
    }

    @Option(option = "nondexDir", description = "NonDex's name for --out.")
    public void setNondexDir(String value) {
        chosen.put("nondexDir", value);
    }
}
