package dev.jriffle.gradle;

import dev.jriffle.plugin.Binary;
import dev.jriffle.plugin.Platform;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ConfigurationContainer;
import org.gradle.api.artifacts.ResolveException;

/** Resolves the binary for this platform. */
final class Artifact {
    private Artifact() {}

    /** Null if there is none and a system property names another binary. */
    static File resolve(Project project) {
        String notation = String.join(":", Platform.GROUP, Platform.ARTIFACT, Platform.VERSION, Platform.classifier())
                + "@" + Platform.EXTENSION;
        ResolveException failure = null;
        for (ConfigurationContainer source : sources(project)) {
            try {
                return source.detachedConfiguration(project.getDependencies().create(notation)).getSingleFile();
            } catch (ResolveException e) {
                failure = failure == null ? e : failure;
            }
        }
        // Read last, because the configuration cache of Gradle 6.6 to 7.3 objects to it.
        if (System.getProperty(Binary.PROPERTY) == null) {
            throw new GradleException(Platform.noBinary(), failure);
        }
        return null;
    }

    /** The plugin's own repositories first. A script with a plugins block has those of pluginManagement. */
    private static List<ConfigurationContainer> sources(Project project) {
        List<ConfigurationContainer> sources = new ArrayList<>();
        for (Project each = project; each != null; each = each.getParent()) {
            if (!each.getBuildscript().getRepositories().isEmpty()) {
                sources.add(each.getBuildscript().getConfigurations());
            }
        }
        sources.add(project.getConfigurations());
        return sources;
    }
}
