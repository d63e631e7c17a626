package dev.jriffle.plugin;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The reports that {@code jriffle history} reads. No shell stands between the user and a plugin to expand a pattern. */
public final class Runs {
    public static final String PROPERTY = "jriffle.reports";
    public static final String DESCRIPTION = "For history: the runs, separated by commas; a last name may hold *";

    private Runs() {}

    /** @param names null for none */
    public static List<String> named(File folder, String names) throws JriffleException {
        List<String> runs = new ArrayList<>();
        for (String name : names == null || names.isEmpty() ? new String[0] : names.split(",")) {
            File run = new File(name.trim()).isAbsolute() ? new File(name.trim()) : new File(folder, name.trim());
            int before = runs.size();
            if (run.getName().contains("*") && run.getParentFile().isDirectory()) {
                try (DirectoryStream<Path> matches = Files.newDirectoryStream(run.getParentFile().toPath(), run.getName())) {
                    matches.forEach(match -> runs.add(match.toString()));
                } catch (IOException | IllegalArgumentException e) {
                    throw new JriffleException("cannot list " + run + ": " + e.getMessage(), e);
                }
            }
            if (runs.size() == before) {
                // The binary says if there is no such run.
                runs.add(run.getPath());
            }
        }
        return runs;
    }
}
