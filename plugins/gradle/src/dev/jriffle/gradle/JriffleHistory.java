package dev.jriffle.gradle;

import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Runs;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.gradle.api.tasks.options.Option;

/** Runs {@code jriffle history}. */
public class JriffleHistory extends LaunchingTask {
    @Override
    final String command() {
        return "history";
    }

    @Override
    final boolean builds() {
        return false;
    }

    @Override
    final List<String> operands(File folder, Map<String, String> settings) throws JriffleException {
        return Runs.named(folder, settings.get(Runs.PROPERTY));
    }

    @Option(option = "reports", description = Runs.DESCRIPTION)
    public void setReports(List<String> value) {
        chosen.put(Runs.PROPERTY, String.join(",", value));
    }

    // scripts/package writes the options here.
}
