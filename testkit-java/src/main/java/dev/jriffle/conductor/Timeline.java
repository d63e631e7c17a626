package dev.jriffle.conductor;

import java.util.Map;
import java.util.TreeMap;

/** How each thread ended each of the latest beats. */
final class Timeline {
    private static final int MAX_BEATS = 50;

    private final TreeMap<Integer, Map<String, String>> beats = new TreeMap<>();
    private boolean cut;

    void note(int beat, Thread thread, String activity) {
        // A child's name need not be unique.
        String name = thread instanceof ConductedThread ? thread.getName() : thread.getName() + " #" + ThreadSample.idOf(thread);
        beats.computeIfAbsent(beat, key -> new TreeMap<>()).putIfAbsent(name, activity);
        if (beats.size() > MAX_BEATS) {
            beats.pollFirstEntry();
            cut = true;
        }
    }

    @Override
    public String toString() {
        int width = beats.values().stream().flatMap(row -> row.keySet().stream()).mapToInt(String::length).max().orElse(0);
        StringBuilder text = new StringBuilder(cut ? "timeline of the last " + MAX_BEATS + " beats:" : "timeline:");
        beats.forEach((beat, row) -> {
            text.append("\n  beat ").append(beat);
            row.forEach((name, activity) -> text.append(String.format("\n    %-" + (width + 2) + "s%s", name, activity)));
        });
        return text.toString();
    }
}
