package dev.jriffle.agent.state;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The values that can be reached from a piece of state, by their paths. The nearest come first, and the far ones are left out. */
final class Snapshot {
    static final String ABSENT = "(absent)";

    private static final int MOST_VALUES = 200;
    private static final int MOST_VALUES_TO_UNDO = 5000;

    final Map<String, String> texts = new LinkedHashMap<>();

    private final List<Runnable> undo;
    private final List<String> paths = new ArrayList<>();
    private final List<Object> values = new ArrayList<>();
    private String parent = "";

    Snapshot(Root root, boolean canUndo) {
        undo = canUndo ? new ArrayList<>() : null;
        Parts parts = new Parts(this::found, undo);
        root.offer(parts);
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int next = 0; next < paths.size(); next++) {
            Object value = values.get(next);
            parent = paths.get(next);
            String text = Values.text(value);
            texts.put(parent, text != null ? text : "a " + value.getClass().getName());
            boolean hasRoom = paths.size() < (canUndo ? MOST_VALUES_TO_UNDO : MOST_VALUES);
            if (hasRoom && !Values.isConstant(value) && !Values.isService(value) && seen.add(value) && !looksInside(parts, value) && text == null) {
                texts.put(parent, "a " + value.getClass().getName() + "@" + Integer.toHexString(System.identityHashCode(value)));
            }
        }
        values.clear();
    }

    private void found(String step, Object value) {
        paths.add(parent + step);
        values.add(value);
    }

    private static boolean looksInside(Parts parts, Object value) {
        try {
            return parts.of(value);
        } catch (RuntimeException | LinkageError e) {
            // Another thread is changing it, or a field's type is missing.
            return true;
        }
    }

    /** The first path whose value differs, or null. */
    String firstChange(Snapshot later) {
        for (Map.Entry<String, String> now : later.texts.entrySet()) {
            if (!now.getValue().equals(texts.get(now.getKey()))) {
                return now.getKey();
            }
        }
        for (String path : texts.keySet()) {
            if (!later.texts.containsKey(path)) {
                return path;
            }
        }
        return null;
    }

    String at(String path) {
        return texts.getOrDefault(path, ABSENT);
    }

    void restore() {
        for (Runnable step : undo) {
            try {
                step.run();
            } catch (RuntimeException e) {
                // What cannot be put back stays, and the test then shows that it was not enough.
            }
        }
    }
}
