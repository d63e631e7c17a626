package dev.jriffle.gradle;

import static dev.jriffle.plugin.Option.API_PATTERN;
import static dev.jriffle.plugin.Option.BUDGET;
import static dev.jriffle.plugin.Option.EXCLUDE;
import static dev.jriffle.plugin.Option.INCLUDE;
import static dev.jriffle.plugin.Option.JOBS;
import static dev.jriffle.plugin.Option.MAX_DELAY;
import static dev.jriffle.plugin.Option.MAX_DELAY_SUM;
import static dev.jriffle.plugin.Option.TESTS;
import static dev.jriffle.plugin.Option.TIMEOUT;

import java.util.List;
import org.gradle.api.tasks.options.Option;

/** The command-line options of the tasks that run tests. */
public abstract class OptionsTask extends LaunchingTask {
    @Option(option = "tests", description = "Runs only the tests that match; may be repeated.")
    public void setTests(List<String> value) {
        choose(TESTS, String.join(",", value));
    }

    @Option(option = "include", description = "Shuffles only these APIs or callers.")
    public void setInclude(List<String> value) {
        choose(INCLUDE, String.join(",", value));
    }

    @Option(option = "exclude", description = "Leaves these APIs or callers unshuffled.")
    public void setExclude(List<String> value) {
        choose(EXCLUDE, String.join(",", value));
    }

    @Option(option = "api-pattern", description = "Shuffles only the JDK methods that match.")
    public void setApiPattern(String value) {
        choose(API_PATTERN, value);
    }

    @Option(option = "budget", description = "The most launches to spend on debugging one test.")
    public void setBudget(String value) {
        choose(BUDGET, value);
    }

    @Option(option = "timeout", description = "The seconds that one test may take.")
    public void setTestTimeout(String value) {
        choose(TIMEOUT, value);
    }

    @Option(option = "max-delay", description = "The milliseconds that one thread or task may be late.")
    public void setMaxDelay(String value) {
        choose(MAX_DELAY, value);
    }

    @Option(option = "max-delay-sum", description = "The milliseconds that all delays together may hold up one test.")
    public void setMaxDelaySum(String value) {
        choose(MAX_DELAY_SUM, value);
    }

    @Option(option = "jobs", description = "Executions to run side by side.")
    public void setJobs(String value) {
        choose(JOBS, value);
    }

    @Option(option = "nondexFilter", description = "NonDex's name for --api-pattern.")
    public void setNondexFilter(String value) {
        chosen.put("nondexFilter", value);
    }

    @Option(option = "nondexDir", description = "NonDex's name for --out.")
    public void setNondexDir(String value) {
        chosen.put("nondexDir", value);
    }
}
