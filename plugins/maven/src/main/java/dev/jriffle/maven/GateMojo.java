package dev.jriffle.maven;

import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Options;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Runs the real build, and tries again only the failing tests that the baseline lists. */
@Mojo(name = "gate", aggregator = true, threadSafe = true, defaultPhase = LifecyclePhase.VERIFY)
public class GateMojo extends LaunchingMojo {
    @Override
    List<String> arguments(Options options) throws JriffleException {
        return options.arguments("gate");
    }

    @Override
    String findings() {
        return "a test has failed";
    }

    @Override
    boolean printsCommands() {
        return false;
    }
}
