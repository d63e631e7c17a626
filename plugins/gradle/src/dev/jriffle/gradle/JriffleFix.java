package dev.jriffle.gradle;

import static dev.jriffle.plugin.Option.APPLY;

import org.gradle.api.tasks.options.Option;

/** Runs {@code jriffle fix}. */
public class JriffleFix extends OptionsTask {
    @Option(option = "apply", description = "Makes the edits of the proved patches.")
    public void setApply(boolean value) {
        choose(APPLY, String.valueOf(value));
    }

    @Override
    final String command() {
        return "fix";
    }

    @Override
    final String findings() {
        return "some findings have no proved patch";
    }
}
