package dev.jriffle.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Rebuilds, and tells whether each finding is fixed. */
@Mojo(name = "verify", aggregator = true, threadSafe = true, defaultPhase = LifecyclePhase.VERIFY)
public class VerifyMojo extends FindingsMojo {
    @Override
    String command() {
        return "verify";
    }

    @Override
    String findings() {
        return "a finding still fails, or a test is broken";
    }
}
