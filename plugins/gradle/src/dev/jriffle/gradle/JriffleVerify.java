package dev.jriffle.gradle;

/** Runs {@code jriffle verify}. */
public class JriffleVerify extends OptionsTask {
    @Override
    final String command() {
        return "verify";
    }

    @Override
    final String findings() {
        return "a finding still fails, or a test is broken";
    }
}
