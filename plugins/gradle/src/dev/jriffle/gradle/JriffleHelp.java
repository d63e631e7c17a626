package dev.jriffle.gradle;

import dev.jriffle.plugin.Option;
import dev.jriffle.plugin.Platform;
import org.gradle.api.tasks.TaskAction;

/** Lists the tasks and settings. It needs no binary. */
public class JriffleHelp extends SharedTask {
    @TaskAction
    public void print() {
        line("jriffle " + Platform.VERSION + " finds, explains and fixes flaky Java tests.");
        line("");
        row("jriffleTest", "Find the flaky tests");
        row("jriffleDebug", "Name the source line that makes each finding fail");
        row("jriffleFix", "Propose patches, and keep those that it can prove");
        row("jriffleVerify", "Rebuild, and tell whether each finding is fixed");
        row("jriffleHistory", "Rank the flaky tests in the reports of many CI runs");
        row("jriffleGate", "Run the tests, and try again the failing ones that the baseline lists");
        row("jriffleNulls", "List the unchecked uses of results that may be null");
        line("");
        line("Settings, as `NAME = value` in the jriffle block, -Pjriffle.NAME=value or -Djriffle.NAME=value:");
        for (Option option : Option.values()) {
            if (option.appliesTo("test") || option.appliesTo("nulls")) {
                row(option.key, option.description);
            }
        }
        row("testTasks", "The names of the tasks that run the tests (default test)");
        row("failOnFindings", "Whether new findings fail the build (default true)");
        row("skip", "Do nothing");
        row("binary", "A jriffle binary to use in place of the one for " + Platform.classifier());
        line("");
        line("The properties nondexSeed, nondexRuns, nondexMode, nondexFilter and nondexDir work too.");
        line("`gradle help --task jriffleTest` lists the task's options, such as --tests and --runs.");
    }

    private void row(String name, String description) {
        line(String.format("  %-16s%s", name, description));
    }

    private void line(String text) {
        getLogger().quiet(text);
    }
}
