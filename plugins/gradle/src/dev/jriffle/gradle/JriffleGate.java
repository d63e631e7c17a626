package dev.jriffle.gradle;

/** Runs {@code jriffle gate}. */
public class JriffleGate extends LaunchingTask {
    @Override
    final String command() {
        return "gate";
    }

    @Override
    final String findings() {
        return "a test has failed";
    }

    @Override
    final boolean printsCommands() {
        return false;
    }
}
