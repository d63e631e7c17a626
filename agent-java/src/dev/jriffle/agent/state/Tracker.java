package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Subject;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Logs the state that each test and class uses and changes, and puts back what it is asked to. See docs/agent.md. */
public final class Tracker {
    private static final String FOLDER = Startup.property("jriffle.state");

    private static final List<Window> OPEN = new CopyOnWriteArrayList<>();
    private static final List<Root> OF_JDK = new ArrayList<>();
    private static final Map<String, Set<String>> UNDONE = new HashMap<>();
    /** Set while a thread reads the program's objects, whose code may run hooks in turn. */
    private static final ThreadLocal<Boolean> BUSY = new ThreadLocal<>();
    /** Moves on whenever a field that has been seen may need another look. */
    private static final AtomicInteger EPOCH = new AtomicInteger(1);

    /** By the numbers that the hooks pass. */
    private static volatile StaticField[] fields = new StaticField[1024];
    private static int fieldCount;
    private static FileOutputStream log;

    private Tracker() {}

    /** Says whether libraries are tracked too. */
    static boolean start() throws IOException {
        boolean libraries = false;
        OF_JDK.addAll(JdkRoots.defaults());
        for (String line : Bytes.lines(Bytes.of(new File(FOLDER, "track")))) {
            String[] words = line.split("\t");
            if (words[0].equals("file")) {
                OF_JDK.add(JdkRoots.file(words[1]));
            } else if (words[0].equals("undo")) {
                UNDONE.computeIfAbsent(words[1], scope -> new HashSet<>()).add(words[2]);
            }
            libraries |= words[0].equals("libraries");
        }
        log = new FileOutputStream(new File(FOLDER, "state"), true);
        return libraries;
    }

    static synchronized void number(String field) {
        StaticField[] grown = fieldCount < fields.length ? fields : Arrays.copyOf(fields, 2 * fieldCount);
        grown[fieldCount++] = new StaticField(field);
        fields = grown;
    }

    /** Returns the argument for {@link #closed}, or null if there is nothing to close. */
    public static Object opened(Subject subject) {
        String scope = subject.method == null ? subject.className : subject.className + "#" + subject.method;
        // The cases of a template are part of it.
        if (OPEN.stream().anyMatch(window -> window.scope.equals(scope))) {
            return null;
        }
        BUSY.set(true);
        try {
            Window window = new Window(scope, UNDONE.getOrDefault(scope, Collections.emptySet()), OF_JDK);
            OPEN.add(window);
            return window;
        } finally {
            EPOCH.incrementAndGet();
            BUSY.remove();
        }
    }

    public static void closed(Object opened) {
        OPEN.remove(opened);
        BUSY.set(true);
        try {
            log.write(((Window) opened).close().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            Events.error("cannot write the log of shared state: " + e);
        } finally {
            BUSY.remove();
        }
    }

    /** The hook before a read of a static field. */
    public static void reading(Class<?> owner, int field) {
        if (fields[field].seenIn != EPOCH.get()) {
            look(owner, fields[field], Visit.How.READ);
        }
    }

    /** The hook before a read whose value is returned at once. */
    public static void lending(Class<?> owner, int field) {
        if (fields[field].seenIn != EPOCH.get()) {
            look(owner, fields[field], Visit.How.LENT);
        }
    }

    /** The hook before a write. */
    public static void writing(Class<?> owner, int field) {
        if (fields[field].seenIn != EPOCH.get()) {
            look(owner, fields[field], Visit.How.WRITTEN);
        }
    }

    /** The hook at the end of a static initializer, whose fields were not followed so far. */
    public static void initialized() {
        EPOCH.incrementAndGet();
    }

    /** The hook before a call of specs/state/setters.toml. */
    public static void setting() {
        if (!UNDONE.isEmpty() && BUSY.get() == null) {
            BUSY.set(true);
            try {
                for (Window window : OPEN) {
                    window.lookAtJdk();
                }
            } finally {
                BUSY.remove();
            }
        }
    }

    private static void look(Class<?> owner, StaticField field, Visit.How how) {
        if (BUSY.get() != null) {
            return;
        }
        Root root = OPEN.isEmpty() ? null : field.root(owner);
        int epoch = EPOCH.get();
        boolean isWatched = false;
        BUSY.set(true);
        try {
            for (Window window : root == null ? Collections.<Window>emptyList() : OPEN) {
                Visit visit = window.visit(root, how);
                if (visit.isWatched()) {
                    visit.look(new Visit.Access(how));
                    isWatched = true;
                }
            }
        } finally {
            BUSY.remove();
        }
        field.seenIn = isWatched ? 0 : epoch;
    }
}
