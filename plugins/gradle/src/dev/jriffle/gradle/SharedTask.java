package dev.jriffle.gradle;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.gradle.api.DefaultTask;
import org.gradle.api.Task;

/** A task that runs once for all the projects in which it was requested. It has no outputs, so is never up to date. */
public abstract class SharedTask extends DefaultTask {
    /**
     * Takes over from the requested tasks of the same name, if this is the one nearest the root. That is settled before
     * any task runs, as the configuration cache then keeps tasks from seeing each other.
     */
    final void elect(List<Task> requested) {
        // By name, as sibling projects may load the plugin in different class loaders.
        List<Task> peers = requested.stream()
                .filter(task -> task.getEnabled() && task.getName().equals(getName()))
                .sorted(Comparator.comparingInt(task -> task.getProject().getDepth()))
                .collect(Collectors.toList());
        if (peers.indexOf(this) == 0) {
            lead(peers);
            peers.stream().skip(1).forEach(task -> task.setEnabled(false));
        }
    }

    /** Prepares to do the work of {@code peers}, of which this task is the first. */
    void lead(List<Task> peers) {}
}
