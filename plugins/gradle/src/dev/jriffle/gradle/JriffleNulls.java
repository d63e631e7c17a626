package dev.jriffle.gradle;

import static dev.jriffle.plugin.Option.LIST_UNLIKELY;
import static dev.jriffle.plugin.Option.MIN_CONFIDENCE;
import static dev.jriffle.plugin.Option.PACKAGES;
import static dev.jriffle.plugin.Option.TOP;

import java.util.List;
import org.gradle.api.tasks.options.Option;

/** Runs {@code jriffle nulls}. */
public class JriffleNulls extends LaunchingTask {
    @Override
    final String command() {
        return "nulls";
    }

    @Override
    final String findings() {
        return "jriffle found new unchecked uses of results that may be null";
    }

    @Override
    final boolean runsTests() {
        return false;
    }

    @Option(option = "packages", description = "Reports only on these packages and those below them.")
    public void setPackages(List<String> value) {
        choose(PACKAGES, String.join(",", value));
    }

    @Option(option = "min-confidence", description = "Lists only the sites with at least this confidence, from 0 to 1.")
    public void setMinConfidence(String value) {
        choose(MIN_CONFIDENCE, value);
    }

    @Option(option = "list-unlikely", description = "Also lists the sites whose null is probably ruled out.")
    public void setListUnlikely(boolean value) {
        choose(LIST_UNLIKELY, String.valueOf(value));
    }

    @Option(option = "top", description = "Lists only the first N methods and the first N sites.")
    public void setTop(String value) {
        choose(TOP, value);
    }
}
