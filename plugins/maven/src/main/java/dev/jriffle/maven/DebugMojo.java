package dev.jriffle.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Names the cause and the source line that make each test fail. */
@Mojo(name = "debug", aggregator = true, threadSafe = true, defaultPhase = LifecyclePhase.VERIFY)
public class DebugMojo extends FindingsMojo {
    @Override
    String command() {
        return "debug";
    }
}
