package dev.jriffle.maven;

import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Options;
import dev.jriffle.plugin.Platform;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;

/** The Maven command that runs this session's tests. It is part of each replay command, so defaults are left out. */
final class NestedBuild {
    private static final String LOCAL_REPOSITORY = "maven.repo.local";
    private static final String FAILSAFE = "org.apache.maven.plugins:maven-failsafe-plugin";
    private static final String SUREFIRE = "org.apache.maven.plugins:maven-surefire-plugin";
    private static final List<String> PHASES = Arrays.asList("test", "post-integration-test", "verify", "install");

    private final MavenSession session;
    private final MavenExecutionRequest request;

    NestedBuild(MavenSession session) {
        this.session = session;
        this.request = session.getRequest();
    }

    File folder() {
        return request.getPom().getAbsoluteFile().toPath().normalize().getParent().toFile();
    }

    /** @param goals separated by spaces or commas, or null for the phase that runs every test */
    List<String> command(String goals) throws JriffleException {
        File home = new File(System.getProperty("maven.home", ""));
        File maven = new File(home, Platform.isWindows() ? "bin/mvn.cmd" : "bin/mvn");
        if (!maven.isFile()) {
            throw new JriffleException("cannot find this Maven's launcher, " + maven + ": run the goal with mvn or mvnw");
        }
        List<String> command = new ArrayList<>();
        command.add(maven.getAbsolutePath());
        addProjects(command);
        addList(command, "-P", request.getActiveProfiles(), request.getInactiveProfiles());
        addFiles(command, new File(home, "conf"));
        if (request.isOffline()) {
            command.add("-o");
        }
        for (String name : new TreeSet<>(request.getUserProperties().stringPropertyNames())) {
            if (!Options.isOurs(name) && !name.equals(LOCAL_REPOSITORY)) {
                command.add("-D" + name + "=" + request.getUserProperties().getProperty(name));
            }
        }
        command.addAll(Arrays.asList((goals == null || goals.trim().isEmpty() ? phase() : goals).trim().split("[\\s,]+")));
        return command;
    }

    void setUp(Map<String, String> environment) {
        File home = new File(System.getProperty("java.home"));
        // On JDK 8 it is the JRE inside the JDK.
        environment.put("JAVA_HOME", new File(home, "../lib/tools.jar").isFile() ? home.getParent() : home.getPath());
        // These are in the command already, and could name this goal again.
        environment.remove("MAVEN_ARGS");
    }

    /** Goes as far as {@code verify}, where builds sign artifacts and check licences, only for tests that run there. */
    private String phase() {
        int last = 0;
        for (MavenProject project : session.getProjects()) {
            for (Plugin plugin : project.getBuildPlugins()) {
                if (plugin.getKey().equals(FAILSAFE)) {
                    last = Math.max(last, 1);
                }
                for (PluginExecution execution : plugin.getExecutions()) {
                    boolean runsTests = plugin.getKey().equals(SUREFIRE)
                            || plugin.getKey().equals(FAILSAFE) && execution.getGoals().contains("integration-test");
                    String phase = runsTests ? String.valueOf(execution.getPhase()) : "";
                    boolean isBetween = phase.endsWith("package") || phase.endsWith("integration-test");
                    last = Math.max(last, isBetween ? 1 : PHASES.indexOf(phase));
                }
            }
        }
        return PHASES.get(last);
    }

    private void addProjects(List<String> command) {
        if (!request.getPom().getName().equals("pom.xml")) {
            command.addAll(Arrays.asList("-f", request.getPom().getName()));
        }
        addList(command, "-pl", request.getSelectedProjects(), request.getExcludedProjects());
        String make = request.getMakeBehavior();
        boolean both = MavenExecutionRequest.REACTOR_MAKE_BOTH.equals(make);
        if (both || MavenExecutionRequest.REACTOR_MAKE_UPSTREAM.equals(make)) {
            command.add("-am");
        }
        if (both || MavenExecutionRequest.REACTOR_MAKE_DOWNSTREAM.equals(make)) {
            command.add("-amd");
        }
        if (request.getResumeFrom() != null) {
            command.addAll(Arrays.asList("-rf", request.getResumeFrom()));
        }
        if (!request.isRecursive()) {
            command.add("-N");
        }
    }

    private void addFiles(List<String> command, File global) {
        File user = new File(System.getProperty("user.home"), ".m2");
        addFile(command, "-s", request.getUserSettingsFile(), new File(user, "settings.xml"));
        addFile(command, "-gs", request.getGlobalSettingsFile(), new File(global, "settings.xml"));
        addFile(command, "-t", request.getUserToolchainsFile(), new File(user, "toolchains.xml"));
        addFile(command, "-gt", request.getGlobalToolchainsFile(), new File(global, "toolchains.xml"));
        // One that the settings or MAVEN_OPTS name is found again. This one may be relative to another folder.
        if (request.getUserProperties().containsKey(LOCAL_REPOSITORY)) {
            command.add("-D" + LOCAL_REPOSITORY + "=" + new File(session.getLocalRepository().getBasedir()).getAbsolutePath());
        }
    }

    private static void addFile(List<String> command, String flag, File file, File usual) {
        if (file != null && file.isFile() && !file.getAbsoluteFile().equals(usual.getAbsoluteFile())) {
            command.addAll(Arrays.asList(flag, file.getAbsolutePath()));
        }
    }

    private static void addList(List<String> command, String flag, List<String> chosen, List<String> refused) {
        TreeSet<String> names = new TreeSet<>(chosen);
        refused.forEach(name -> names.add("!" + name));
        if (!names.isEmpty()) {
            command.addAll(Arrays.asList(flag, String.join(",", names)));
        }
    }
}
