package dev.jriffle.gradle;

import static dev.jriffle.plugin.Option.FROM;

import org.gradle.api.tasks.options.Option;

/** Runs {@code jriffle debug}. */
public class JriffleDebug extends OptionsTask {
    @Option(option = "from", description = "Debugs the tests that failed in this JUnit XML file or folder.")
    public void setFrom(String value) {
        choose(FROM, value);
    }

    @Override
    final String command() {
        return "debug";
    }
}
