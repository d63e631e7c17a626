package dev.jriffle.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Proposes patches for the findings, and keeps those that it can prove. */
@Mojo(name = "fix", aggregator = true, threadSafe = true, defaultPhase = LifecyclePhase.VERIFY)
public class FixMojo extends FindingsMojo {
    @Override
    String command() {
        return "fix";
    }

    @Override
    String findings() {
        return "some findings have no proved patch";
    }
}
