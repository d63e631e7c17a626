package dev.jriffle.gradle;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.tasks.Delete;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.compile.AbstractCompile;
import org.gradle.api.tasks.testing.Test;

/** The plugin {@code dev.jriffle}. It adds an extension and eight tasks, and changes no other task. */
public class JrifflePlugin implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        project.getExtensions().create("jriffle", JriffleExtension.class);
        TaskContainer tasks = project.getTasks();
        tasks.register("jriffleTest", JriffleTest.class, task -> {
            task.setGroup("verification");
            task.setDescription("Finds the flaky tests.");
        });
        tasks.register("jriffleDebug", JriffleDebug.class, task -> {
            task.setGroup("verification");
            task.setDescription("Names the source line that makes each test fail.");
            task.mustRunAfter("jriffleTest");
        });
        tasks.register("jriffleFix", JriffleFix.class, task -> {
            task.setGroup("verification");
            task.setDescription("Proposes patches for the findings, and keeps those that it can prove.");
            task.mustRunAfter("jriffleTest", "jriffleDebug");
        });
        tasks.register("jriffleVerify", JriffleVerify.class, task -> {
            task.setGroup("verification");
            task.setDescription("Rebuilds, and tells whether each finding is fixed.");
            task.mustRunAfter("jriffleTest", "jriffleFix");
        });
        tasks.register("jriffleNulls", JriffleNulls.class, task -> {
            task.setGroup("verification");
            task.setDescription("Lists the unchecked uses of results that may be null.");
            // They would hold the results folder.
            task.mustRunAfter("jriffleTest", "jriffleDebug", "jriffleFix", "jriffleVerify");
        });
        tasks.register("jriffleGate", JriffleGate.class, task -> {
            task.setGroup("verification");
            task.setDescription("Runs the tests, and tries again the failing ones that the baseline lists.");
        });
        tasks.register("jriffleHistory", JriffleHistory.class, task -> {
            task.setGroup("verification");
            task.setDescription("Ranks the flaky tests in the reports of many CI runs.");
            task.mustRunAfter("jriffleGate");
        });
        tasks.register("jriffleHelp", JriffleHelp.class, task -> {
            task.setGroup("help");
            task.setDescription("Lists jriffle's tasks and settings.");
        });
        tasks.withType(LaunchingTask.class)
                .configureEach(task -> task.mustRunAfter((Callable<List<Task>>) () -> writers(project)));
        project.getGradle().getTaskGraph().whenReady(graph -> {
            for (Task task : graph.getAllTasks()) {
                if (task.getProject() == project && task instanceof SharedTask) {
                    ((SharedTask) task).elect(graph.getAllTasks());
                }
            }
        });
    }

    /** The tasks that write to the same folders as the nested build, and so must not run beside it. */
    private static List<Task> writers(Project project) {
        List<Task> writers = new ArrayList<>();
        for (Project each : project.getRootProject().getAllprojects()) {
            writers.addAll(each.getTasks().withType(Delete.class).matching(task -> task.getName().equals("clean")));
            writers.addAll(each.getTasks().withType(AbstractCompile.class));
            writers.addAll(each.getTasks().withType(Test.class));
        }
        return writers;
    }
}
