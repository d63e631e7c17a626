package dev.jriffle.maven;

import java.util.HashSet;
import java.util.Set;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.SessionData;

/** Lets a goal that is bound to a phase run once per build, although Maven calls it in every module. */
final class Turn {
    private Turn() {}

    /** Why this call should do nothing, or null if it should run. */
    static String reasonToPass(MavenSession session, MojoExecution execution, boolean runsTests) {
        if (execution.getSource() == MojoExecution.Source.CLI) {
            return null;
        }
        if (isStartedByJriffle()) {
            return "jriffle started this build";
        }
        if (runsTests && (isTrue(session, "skipTests") || isTrue(session, "maven.test.skip"))) {
            return "tests are skipped";
        }
        return isLast(session, execution) ? null : "it runs once, in the last module";
    }

    /** The gate or the agent marks every such build, including those of a pasted replay command. */
    private static boolean isStartedByJriffle() {
        String options = System.getenv("JAVA_TOOL_OPTIONS");
        return System.getenv("JRIFFLE_GATE") != null || options != null && options.matches("(?s).*-javaagent:.*agent-\\p{XDigit}{16}.*");
    }

    private static boolean isTrue(MavenSession session, String property) {
        return Boolean.parseBoolean(session.getUserProperties().getProperty(property));
    }

    /** The last to arrive, not the last in order: a parallel build must be done with the modules' folders. */
    private static boolean isLast(MavenSession session, MojoExecution execution) {
        SessionData data = session.getRepositorySession().getData();
        String key = Turn.class.getName() + ":" + execution.getExecutionId() + ":" + execution.getGoal();
        Set<String> bound = new HashSet<>();
        for (MavenProject project : session.getProjects()) {
            if (binds(project, execution)) {
                bound.add(project.getId());
            }
        }
        // Only the first module's set is kept.
        data.set(key, null, bound);
        Set<?> awaited = (Set<?>) data.get(key);
        synchronized (awaited) {
            return awaited.remove(session.getCurrentProject().getId()) && awaited.isEmpty();
        }
    }

    private static boolean binds(MavenProject project, MojoExecution execution) {
        Plugin plugin = project.getPlugin(execution.getPlugin().getKey());
        PluginExecution declared = plugin == null ? null : plugin.getExecutionsAsMap().get(execution.getExecutionId());
        if (declared == null || !declared.getGoals().contains(execution.getGoal())) {
            return false;
        }
        // A module that moves the execution to another phase, such as `none`, may never arrive.
        String phase = declared.getPhase() == null ? execution.getMojoDescriptor().getPhase() : declared.getPhase();
        return execution.getLifecyclePhase().equals(phase);
    }
}
