package dev.jriffle.maven;

import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Options;
import java.util.List;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Runs tests again under an execution ID, and fails if the failure is back. */
@Mojo(name = "replay", aggregator = true, threadSafe = true)
public class ReplayMojo extends LaunchingMojo {
    /** The execution, such as stable-42. */
    @Parameter(property = ID)
    private String id;

    /** The test or class; by default, all. */
    @Parameter(property = TEST)
    private String test;

    @Override
    List<String> arguments(Options options) throws JriffleException {
        if (id == null) {
            throw new JriffleException("name the execution to replay, such as -D" + ID + "=reverse-1");
        }
        List<String> arguments = options.arguments("replay");
        arguments.add(id);
        if (test != null) {
            arguments.add(test);
        }
        return arguments;
    }

    @Override
    String findings() {
        return "the failure is back under " + id;
    }
}
