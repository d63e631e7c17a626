package dev.jriffle.agent.footprint;

import dev.jriffle.runtime.wire.Settings;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What some stretch of a run has come to. */
final class Footprint {
    /** As the log spells them. See docs/agent.md. */
    enum Use { ran, loaded, read, kept, wrote, borrowed }

    private final Map<Use, Set<String>> items = new EnumMap<>(Use.class);

    void add(Use use, String item) {
        if (!items.containsKey(use)) {
            items.put(use, new TreeSet<String>());
        }
        items.get(use).add(item);
    }

    /** @param initialized the class whose static initializer this is, or empty */
    void write(Settings settings, String during, String initialized) {
        for (Map.Entry<Use, Set<String>> used : items.entrySet()) {
            settings.line(during, used.getKey().name()).stack(used.getValue().toArray(new String[0])).subject(initialized).write();
        }
    }
}
