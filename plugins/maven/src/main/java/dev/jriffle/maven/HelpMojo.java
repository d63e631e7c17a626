package dev.jriffle.maven;

import dev.jriffle.plugin.Binary;
import dev.jriffle.plugin.Option;
import dev.jriffle.plugin.Runs;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Lists the goals and their properties. */
@Mojo(name = "help", aggregator = true, requiresProject = false, threadSafe = true)
public class HelpMojo extends AbstractMojo {
    @Override
    public void execute() {
        System.out.println("jriffle finds, explains and fixes flaky Java tests.");
        heading("Goals");
        row("jriffle:test", "Find the flaky tests; jriffle:nondex is the same");
        row("jriffle:debug", "Name the cause and the source line that make each one fail");
        row("jriffle:fix", "Propose patches, and keep those that it can prove");
        row("jriffle:verify", "Rebuild, and tell whether each finding is fixed");
        row("jriffle:replay", "Run tests again under an execution ID");
        row("jriffle:history", "Rank the flaky tests in the reports of many CI runs");
        row("jriffle:gate", "Run the build, and try again the failing tests that the baseline lists");
        row("jriffle:nulls", "List the unchecked uses of results that may be null");
        row("jriffle:help", "Print this text");
        heading("Properties");
        for (Option option : Option.values()) {
            String value = option.placeholder == null ? "" : "=" + option.placeholder;
            row("-D" + option.property() + value, option.description);
        }
        row("-D" + LaunchingMojo.ID + "=ID", "The execution to replay");
        row("-D" + LaunchingMojo.TEST + "=NAME", "The test or class to debug, fix, verify or replay");
        row("-D" + Runs.PROPERTY + "=RUNS", Runs.DESCRIPTION);
        row("-D" + LaunchingMojo.GOALS + "=GOALS", "What runs the tests (default: test, or post-integration-test with Failsafe)");
        row("-D" + LaunchingMojo.FAIL_ON_FINDINGS + "=false", "Only warn of new findings");
        row("-D" + LaunchingMojo.SKIP, "Do nothing");
        row("-D" + Binary.PROPERTY + "=FILE", "Use this jriffle binary");
        System.out.println("  Semicolons separate the choices of " + Option.ONLY.property() + ".");
        heading("NonDex's properties");
        System.out.println("  nondexSeed, nondexRuns, nondexMode, nondexFilter and nondexDir are aliases.");
    }

    private static void heading(String text) {
        System.out.printf("%n%s:%n", text);
    }

    private static void row(String name, String description) {
        System.out.printf("  %-33s%s%n", name, description);
    }
}
