package dev.jriffle.gradle;

/** Runs {@code jriffle debug}. */
public class JriffleDebug extends LaunchingTask {
    @Override
    final String command() {
        return "debug";
    }
}
