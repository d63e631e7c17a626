package dev.jriffle.gradle;

import java.util.Map;
import java.util.TreeMap;

/** The command-line options of every task that has results. They are text, as the binary checks them. */
public abstract class ResultsTask extends SharedTask {
    /** By the name of their property. */
    final Map<String, String> chosen = new TreeMap<>();

    // scripts/package writes the options here.
}
