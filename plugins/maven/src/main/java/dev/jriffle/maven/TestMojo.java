package dev.jriffle.maven;

import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Options;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Finds the flaky tests. */
@Mojo(name = "test", aggregator = true, threadSafe = true, defaultPhase = LifecyclePhase.VERIFY)
public class TestMojo extends LaunchingMojo {
    @Override
    List<String> arguments(Options options) throws JriffleException {
        return options.arguments("test");
    }
}
