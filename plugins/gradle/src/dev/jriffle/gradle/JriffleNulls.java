package dev.jriffle.gradle;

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

    // scripts/package writes the options here.
}
