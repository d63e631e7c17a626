package dev.jriffle.agent.state;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    static final class Registry {
        final Map<String, List<Integer>> entries = new TreeMap<>();
        final AtomicInteger count = new AtomicInteger();
        Registry self = this;
    }

    private Registry registry = new Registry();
    private final Root root = new Root("registry", "project", () -> registry, old -> registry = old);

    @Test
    void anUntouchedCircleShowsNoChange() {
        assertNull(new Snapshot(root, false).firstChange(new Snapshot(root, false)));
    }

    @Test
    void theNearestChangeIsNamedByItsPath() {
        Snapshot before = new Snapshot(root, false);
        registry.entries.put("a", new ArrayList<>());
        Snapshot after = new Snapshot(root, false);
        assertEquals(".entries[\"a\"]", before.firstChange(after));
        assertEquals(Snapshot.ABSENT, before.at(".entries[\"a\"]"));
    }

    @Test
    void restoringPutsBackTheObjectAndAllThatItReaches() {
        Registry original = registry;
        registry.entries.put("a", new ArrayList<>(Arrays.asList(1)));
        Snapshot before = new Snapshot(root, true);
        registry.entries.get("a").add(2);
        registry.entries.put("b", null);
        registry.count.set(5);
        registry = null;
        before.restore();
        assertSame(original, registry);
        assertEquals("{a=[1]} 0", registry.entries + " " + registry.count);
    }
}
