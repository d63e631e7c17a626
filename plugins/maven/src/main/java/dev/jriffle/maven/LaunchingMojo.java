package dev.jriffle.maven;

import dev.jriffle.plugin.Binary;
import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Launch;
import dev.jriffle.plugin.Options;
import dev.jriffle.plugin.Platform;
import dev.jriffle.plugin.Runs;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Component;
import org.apache.maven.plugins.annotations.Parameter;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** A goal that starts the binary on this build. */
abstract class LaunchingMojo extends ConfiguredMojo {
    static final String ID = "jriffle.id";
    static final String TEST = "jriffle.test";
    static final String GOALS = "jriffle.goals";
    static final String FAIL_ON_FINDINGS = "jriffle.failOnFindings";
    static final String SKIP = "jriffle.skip";

    /** The goals and phases that run the tests; by default test, or post-integration-test with Failsafe. */
    @Parameter(property = GOALS)
    private String testGoals;

    /** Whether new findings fail the build. A job that could not be done always does. */
    @Parameter(property = FAIL_ON_FINDINGS, defaultValue = "true")
    private String failOnFindings;

    /** Whether to do nothing. */
    @Parameter(property = SKIP, defaultValue = "false")
    private String skip;

    /** A jriffle binary to use in place of the one for this platform. */
    @Parameter(property = Binary.PROPERTY)
    private File binary;

    @Parameter(defaultValue = "${session}", readonly = true, required = true)
    private MavenSession session;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
    private MojoExecution execution;

    @Component
    private RepositorySystem repositories;

    /** The binary's arguments, up to the build's command. */
    abstract List<String> arguments(Options options) throws JriffleException;

    /** What follows {@code --}. */
    List<String> operands(NestedBuild build) throws JriffleException {
        return build.command(given(GOALS, testGoals));
    }

    /** Whether findings come with commands to paste. */
    boolean printsCommands() {
        return runsTests();
    }

    /** What exit code 1 means. */
    String findings() {
        return "jriffle has new findings";
    }

    /** Whether the goal runs tests, and so is skipped with them. */
    boolean runsTests() {
        return true;
    }

    @Override
    public final void execute() throws MojoExecutionException, MojoFailureException {
        try {
            String reason = isOn(SKIP, skip) ? SKIP + " is set" : Turn.reasonToPass(session, execution, runsTests());
            if (reason != null) {
                getLog().info("Not run: " + reason);
                return;
            }
            boolean strict = isOn(FAIL_ON_FINDINGS, failOnFindings);
            if (launch()) {
                if (strict) {
                    throw new MojoFailureException(findings());
                }
                getLog().warn(findings());
            }
        } catch (JriffleException e) {
            throw new MojoExecutionException(e.getMessage(), e.getCause());
        }
    }

    private boolean launch() throws JriffleException {
        NestedBuild build = new NestedBuild(session);
        List<String> arguments = arguments(options());
        arguments.add("--");
        arguments.addAll(operands(build));
        File program = program();
        getLog().debug("Starting " + program + " " + arguments);
        Launch launch = new Launch(program, arguments, build.folder());
        build.setUp(launch.environment());
        // Not through the log, so that --quiet leaves the result and nothing else on stdout.
        boolean found = launch.run(System.out::println, System.err::println);
        if (found && printsCommands()) {
            getLog().info("Run the printed commands in " + build.folder() + ", where `jriffle` is " + program);
        }
        return found;
    }

    /** Later sources win. Unlike in most plugins, the command line overrides the POM's configuration. */
    private Options options() throws JriffleException {
        Map<Object, Object> values = new TreeMap<>(session.getCurrentProject().getProperties());
        values.putAll(session.getSystemProperties());
        values.putAll(configuration());
        values.putAll(session.getUserProperties());
        List<String> handled = Arrays.asList(ID, TEST, GOALS, FAIL_ON_FINDINGS, SKIP, Runs.PROPERTY, Binary.PROPERTY, "jriffle.version");
        return new Options(getLog()::warn).setProperties(values, handled);
    }

    final String given(String property, String configured) {
        return session.getUserProperties().getProperty(property, configured);
    }

    /** Maven would read a misspelt boolean as false, which here would let findings through. */
    private boolean isOn(String property, String configured) throws JriffleException {
        String value = given(property, configured);
        if (!"true".equalsIgnoreCase(value) && !"false".equalsIgnoreCase(value)) {
            throw new JriffleException(property + " is '" + value + "': use true or false");
        }
        return Boolean.parseBoolean(value);
    }

    private File program() throws JriffleException {
        String named = given(Binary.PROPERTY, binary == null ? null : binary.getPath());
        if (named != null) {
            return Binary.given(new File(named));
        }
        ArtifactRequest request = new ArtifactRequest()
                .setArtifact(new DefaultArtifact(
                        Platform.GROUP, Platform.ARTIFACT, Platform.classifier(), Platform.EXTENSION, Platform.VERSION))
                .setRepositories(session.getCurrentProject().getRemotePluginRepositories());
        try {
            return Binary.install(
                    repositories.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile());
        } catch (ArtifactResolutionException e) {
            throw new JriffleException(Platform.noBinary(), e);
        }
    }
}
