package dev.jriffle.maven;

import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Options;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Lists the unchecked uses of results that may be null. */
@Mojo(name = "nulls", aggregator = true, threadSafe = true, defaultPhase = LifecyclePhase.VERIFY)
public class NullsMojo extends LaunchingMojo {
    @Override
    List<String> arguments(Options options) throws JriffleException {
        return options.arguments("nulls");
    }

    @Override
    String findings() {
        return "jriffle found new unchecked uses of results that may be null";
    }

    @Override
    boolean runsTests() {
        return false;
    }
}
