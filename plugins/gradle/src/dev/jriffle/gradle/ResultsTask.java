package dev.jriffle.gradle;

import static dev.jriffle.plugin.Option.BASELINE;
import static dev.jriffle.plugin.Option.FORMAT;
import static dev.jriffle.plugin.Option.OUT;
import static dev.jriffle.plugin.Option.WRITE_BASELINE;

import java.util.Map;
import java.util.TreeMap;
import org.gradle.api.tasks.options.Option;

/** The command-line options of every task that has results. They are text, as the binary checks them. */
public abstract class ResultsTask extends SharedTask {
    /** By the name of their property. */
    final Map<String, String> chosen = new TreeMap<>();

    final void choose(dev.jriffle.plugin.Option option, String value) {
        chosen.put(option.property(), value);
    }

    @Option(option = "out", description = "The results folder.")
    public void setOut(String value) {
        choose(OUT, value);
    }

    @Option(option = "baseline", description = "Accepts the findings that this file lists.")
    public void setBaseline(String value) {
        choose(BASELINE, value);
    }

    @Option(option = "write-baseline", description = "Adds the new findings to the baseline.")
    public void setWriteBaseline(boolean value) {
        choose(WRITE_BASELINE, String.valueOf(value));
    }

    @Option(option = "format", description = "How to print the result.")
    public void setFormat(String value) {
        choose(FORMAT, value);
    }
}
