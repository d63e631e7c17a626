package dev.jriffle.gradle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.gradle.api.GradleException;
import org.gradle.api.Project;

/** The tasks that one run covers: those that run tests, or else those that compile. */
final class Selection {
    private final Set<String> paths = new LinkedHashSet<>();
    private final Set<String> wanted = new TreeSet<>();
    private final Set<String> found = new TreeSet<>();
    private final boolean runsTests;

    Selection(boolean runsTests) {
        this.runsTests = runsTests;
    }

    void add(Project project, Map<?, ?> settings) {
        Object names = runsTests ? settings.get(Settings.TEST_TASKS) : "classes";
        for (String name : names == null ? Arrays.asList("test") : Arrays.asList(names.toString().split(","))) {
            wanted.add(name.trim());
            find(project, name.trim());
        }
    }

    List<String> paths() {
        Set<String> missing = new TreeSet<>(wanted);
        missing.removeAll(found);
        if (!missing.isEmpty()) {
            throw new GradleException("jriffle found no task named " + String.join(" or ", missing)
                    + ". Apply the java plugin"
                    + (runsTests ? ", or name the tasks that run the tests in " + Settings.TEST_TASKS + "." : "."));
        }
        return new ArrayList<>(paths);
    }

    /** A project without the task, such as most roots, stands for its subprojects. */
    private void find(Project project, String name) {
        if (project.getTasks().getNames().contains(name)) {
            found.add(name);
            paths.add(project.absoluteProjectPath(name));
        } else {
            project.getChildProjects().values().forEach(child -> find(child, name));
        }
    }
}
