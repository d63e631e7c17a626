package dev.jriffle.maven;

import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Options;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Names the call and the source line that make each test fail. */
@Mojo(name = "debug", aggregator = true, threadSafe = true, defaultPhase = LifecyclePhase.VERIFY)
public class DebugMojo extends LaunchingMojo {
    /** The tests or classes to debug; by default, every finding of the last results. */
    @Parameter(property = TEST)
    private List<String> test;

    @Override
    List<String> arguments(Options options) throws JriffleException {
        List<String> arguments = options.arguments("debug");
        if (test != null) {
            arguments.addAll(test);
        }
        return arguments;
    }
}
