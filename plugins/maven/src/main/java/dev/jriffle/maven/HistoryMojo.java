package dev.jriffle.maven;

import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Options;
import dev.jriffle.plugin.Runs;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Ranks the flaky, broken and mended tests in the reports of many CI runs. */
@Mojo(name = "history", aggregator = true, threadSafe = true, defaultPhase = LifecyclePhase.VERIFY)
public class HistoryMojo extends LaunchingMojo {
    /** The runs, separated by commas; a last name may hold a star. */
    @Parameter(property = Runs.PROPERTY)
    private String reports;

    @Override
    List<String> arguments(Options options) throws JriffleException {
        return options.arguments("history");
    }

    @Override
    List<String> operands(NestedBuild build) throws JriffleException {
        return Runs.named(build.folder(), given(Runs.PROPERTY, reports));
    }

    @Override
    boolean runsTests() {
        return false;
    }
}
