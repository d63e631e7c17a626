package dev.jriffle.gradle;

/** Runs {@code jriffle debug}. */
public class JriffleDebug extends OptionsTask {
    // scripts/package writes the options here.

    @Override
    final String command() {
        return "debug";
    }
}
