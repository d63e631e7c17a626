package dev.jriffle.agent.footprint;

import dev.jriffle.agent.footprint.Footprint.Use;
import dev.jriffle.agent.jvm.OwnCode;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.rewrite.Edit;
import dev.jriffle.agent.run.Watcher;
import dev.jriffle.runtime.wire.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Logs what each test class runs and opens. What any thread does counts for all classes that are open at the time.
 *
 * <p>Its lock is held for no call into the program.
 */
public final class Footprints implements Watcher {
    public static final String NAME = "footprint";

    static Settings settings;
    static OwnCode own;
    /** Moves on whenever a class that has been noted must be noted again. */
    static volatile int epoch = 1;
    /** The first of the test classes that are open, or null. */
    static volatile Subject current;

    /** The test classes between their start and their end, but for suites. */
    private static final List<Subject> OPEN = new ArrayList<>();
    /** Of the static initializers that are running, by their class. */
    private static final Map<String, Footprint> INITIALIZERS = new TreeMap<>();
    /** Since a class last began or ended. */
    private static Footprint stretch = new Footprint();
    private static boolean hasBegun;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean start(Settings given) {
        settings = given;
        own = new OwnCode(given.values("package"));
        return true;
    }

    @Override
    public List<Edit> edits() {
        return Arrays.asList(new CodeHooks(), new Fixtures(), new FileHooks());
    }

    @Override
    public Runnable opened(Subject subject) {
        if (subject.method != null) {
            return null;
        }
        FileHooks.install();
        synchronized (Footprints.class) {
            if (!hasBegun) {
                hasBegun = true;
                settings.line("", "jvm").write();
            }
            // A suite is known only by its first member. What its set-up ran counts as outside all classes.
            if (!subject.className.startsWith(subject.root + "$")) {
                OPEN.removeIf(open -> open.className.equals(subject.root));
            }
            endStretch();
            OPEN.add(subject);
            current = OPEN.get(0);
        }
        return () -> closed(subject);
    }

    private static void closed(Subject subject) {
        Fixtures.closed(subject);
        synchronized (Footprints.class) {
            endStretch();
            OPEN.remove(subject);
            current = OPEN.isEmpty() ? null : OPEN.get(0);
            settings.line(subject.className, "ended").write();
        }
    }

    private static void endStretch() {
        for (Subject open : OPEN) {
            stretch.write(settings, open.className, "");
        }
        if (OPEN.isEmpty()) {
            stretch.write(settings, "", "");
        }
        stretch = new Footprint();
        epoch++;
    }

    /** Returns the epoch in which it needs no further note. */
    static synchronized int note(Use use, String item) {
        stretch.add(use, item);
        for (Footprint initializer : INITIALIZERS.values()) {
            initializer.add(use, item);
        }
        return epoch;
    }

    static synchronized void initializing(String className) {
        INITIALIZERS.put(className, new Footprint());
        epoch++;
    }

    /** A class may be initialized before the first test starts, so these lines may precede that of the JVM. */
    static synchronized void initialized(String className) {
        Footprint initializer = INITIALIZERS.remove(className);
        if (initializer != null) {
            initializer.write(settings, "", className);
        }
    }
}
