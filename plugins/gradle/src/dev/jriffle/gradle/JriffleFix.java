package dev.jriffle.gradle;

/** Runs {@code jriffle fix}. */
public class JriffleFix extends OptionsTask {
    // scripts/package writes the options here.

    @Override
    final String command() {
        return "fix";
    }

    @Override
    final String findings() {
        return "some findings have no proved patch";
    }
}
