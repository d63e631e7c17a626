package dev.jriffle.maven;

import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Options;
import java.util.List;
import org.apache.maven.plugins.annotations.Parameter;

/** A goal that works on the findings of the last results. */
abstract class FindingsMojo extends LaunchingMojo {
    /** The tests or classes; by default, every finding of the last results. */
    @Parameter(property = TEST)
    private List<String> test;

    abstract String command();

    @Override
    final List<String> arguments(Options options) throws JriffleException {
        List<String> arguments = options.arguments(command());
        if (test != null) {
            arguments.addAll(test);
        }
        return arguments;
    }
}
