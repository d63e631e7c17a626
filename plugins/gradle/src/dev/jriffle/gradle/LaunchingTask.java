package dev.jriffle.gradle;

import dev.jriffle.plugin.Binary;
import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Launch;
import dev.jriffle.plugin.Options;
import dev.jriffle.plugin.Platform;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.inject.Inject;
import org.gradle.StartParameter;
import org.gradle.api.GradleException;
import org.gradle.api.Task;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;

/** A task that starts the binary on this build. Its fields are all that the configuration cache has to keep. */
public abstract class LaunchingTask extends ResultsTask {
    private Map<String, String> configured;
    private List<String> testPaths;
    private File root;
    private File gradleHome;
    private File artifact;

    /** The binary's subcommand. */
    abstract String command();

    /** What exit code 1 means. */
    String findings() {
        return "jriffle has new findings";
    }

    /** Whether the nested build runs tests. Otherwise it only compiles. */
    boolean runsTests() {
        return true;
    }

    /** Whether there is a nested build. */
    boolean builds() {
        return true;
    }

    /** Whether findings come with commands to paste. */
    boolean printsCommands() {
        return runsTests();
    }

    /** What follows {@code --}. */
    List<String> operands(File folder, Map<String, String> settings) throws JriffleException {
        if (gradleHome == null) {
            throw new JriffleException("this Gradle is embedded and has no bin/gradle; run `jriffle " + command() + "` instead");
        }
        return NestedBuild.command(gradleHome, getStartParameter(), testPaths);
    }

    /** Injected, so that it is this build's even when the task comes from the configuration cache. */
    @Inject
    protected StartParameter getStartParameter() {
        throw new UnsupportedOperationException("Gradle overrides this");
    }

    /** What the build scripts, project properties and task options set. For use while the build is configured. */
    @Internal
    public Map<String, String> getSettings() {
        Map<String, String> settings = Settings.of(getProject());
        settings.putAll(chosen);
        return settings;
    }

    @Override
    final void lead(List<Task> peers) {
        Selection selection = new Selection(runsTests());
        Task first = null;
        for (Task peer : peers) {
            Map<String, String> settings = Settings.ours((Map<?, ?>) peer.property("settings"));
            if ("true".equalsIgnoreCase(settings.get(Settings.SKIP))) {
                continue;
            }
            if (builds()) {
                selection.add(peer.getProject(), settings);
            }
            settings.remove(Settings.TEST_TASKS);
            if (first == null) {
                first = peer;
                configured = settings;
            } else if (!settings.equals(configured)) {
                throw new GradleException(first.getPath() + " and " + peer.getPath() + " make one jriffle run, but their"
                        + " settings differ: " + configured + " and " + settings + ". Give them the same settings, or"
                        + " run them in separate builds.");
            }
        }
        if (first != null) {
            testPaths = selection.paths();
            root = getProject().getRootDir();
            gradleHome = getProject().getGradle().getGradleHomeDir();
            artifact = configured.containsKey(Binary.PROPERTY) ? null : Artifact.resolve(getProject());
        }
    }

    @TaskAction
    public void launch() {
        if (NestedBuild.isRunning()) {
            getLogger().lifecycle("Not run: jriffle started this build");
            return;
        }
        try {
            Map<String, String> settings = configured == null ? null : withSystemProperties();
            if (settings == null || Settings.isOn(settings, Settings.SKIP, false)) {
                getLogger().lifecycle("Not run: " + Settings.SKIP + " is set");
                return;
            }
            boolean strict = Settings.isOn(settings, Settings.FAIL_ON_FINDINGS, true);
            if (findsTests(settings)) {
                String message = findings();
                if (strict) {
                    throw new GradleException(message);
                }
                getLogger().warn(message);
            }
        } catch (JriffleException e) {
            throw new GradleException(e.getMessage(), e.getCause());
        }
    }

    /** These are read only now, as a change to one does not make Gradle configure the build again. */
    private Map<String, String> withSystemProperties() {
        Map<String, String> system = Settings.ours(System.getProperties());
        if (system.remove(Settings.TEST_TASKS) != null) {
            getLogger().warn("-D" + Settings.TEST_TASKS + " is ignored: set it with -P");
        }
        Map<String, String> settings = new TreeMap<>(configured);
        settings.putAll(system);
        settings.putAll(chosen);
        return settings;
    }

    private boolean findsTests(Map<String, String> settings) throws JriffleException {
        List<String> arguments =
                new Options(getLogger()::warn).setProperties(settings, Settings.HANDLED).arguments(command());
        arguments.add("--");
        arguments.addAll(operands(root, settings));
        File program = program(settings.get(Binary.PROPERTY));
        getLogger().info("Starting {} {}", program, arguments);
        Launch launch = new Launch(program, arguments, root);
        NestedBuild.setUp(launch.environment());
        // Not through the log, so that --quiet leaves the result and nothing else on stdout.
        boolean found = launch.run(System.out::println, System.err::println);
        if (found && printsCommands()) {
            getLogger().lifecycle("Run the printed commands in {}, where `jriffle` is {}", root, program);
        }
        return found;
    }

    private File program(String named) throws JriffleException {
        if (named != null) {
            return Binary.given(root.toPath().resolve(named).toFile());
        }
        if (artifact == null) {
            throw new JriffleException(Platform.noBinary());
        }
        return Binary.install(artifact);
    }
}
