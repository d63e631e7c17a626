package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.OwnCode;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.rewrite.Edit;
import dev.jriffle.agent.run.Running;
import dev.jriffle.agent.run.Watcher;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Logs the state that each test and class uses and changes, and puts back what it is asked to. See docs/agent.md. */
public final class Tracker implements Watcher {
    private static final List<Window> OPEN = new CopyOnWriteArrayList<>();
    private static final List<Root> OF_JDK = new ArrayList<>();
    private static final Map<String, Set<String>> UNDONE = new HashMap<>();
    /** How often each test and class has begun. */
    private static final Map<String, Integer> RUNS = new ConcurrentHashMap<>();
    /** Set while a thread reads the program's objects, whose code may run hooks in turn. */
    private static final ThreadLocal<Boolean> BUSY = new ThreadLocal<>();
    /** Moves on whenever a field that has been seen may need another look. */
    private static final AtomicInteger EPOCH = new AtomicInteger(1);

    /** The static fields of a library's class. */
    private static final ClassValue<List<StaticField>> SETTABLE = new ClassValue<List<StaticField>>() {
        @Override
        protected List<StaticField> computeValue(Class<?> type) {
            return StaticField.ofLibrary(type);
        }
    };

    /** By the numbers that the hooks pass. */
    private static volatile StaticField[] fields = new StaticField[1024];
    private static int fieldCount;
    /** Whether state outside the project is left alone until the project calls a setter. A look at it may initialize it. */
    private static boolean awaitsSetters;

    private final String kind;
    private Settings settings;

    /** @param kind one whose tests may share state */
    public Tracker(String kind) {
        this.kind = kind;
    }

    @Override
    public String name() {
        return kind;
    }

    @Override
    public boolean start(Settings given) {
        settings = given;
        if (!settings.has("track")) {
            return false;
        }
        awaitsSetters = settings.has("await-setters");
        if (!awaitsSetters) {
            OF_JDK.addAll(JdkRoots.defaults());
        }
        for (String path : settings.values("file")) {
            OF_JDK.add(JdkRoots.file(path));
        }
        for (Atom undo : settings.all("undo")) {
            UNDONE.computeIfAbsent(undo.during, scope -> new HashSet<>()).add(undo.value());
        }
        return true;
    }

    @Override
    public void stop() {
        OF_JDK.clear();
        UNDONE.clear();
        RUNS.clear();
        StaticField.forget(fields);
    }

    @Override
    public List<Edit> edits() {
        OwnCode own = new OwnCode(settings.values("package"));
        List<String> reach = settings.values("track");
        List<Edit> edits = new ArrayList<>();
        edits.add(new FieldHooks(own, reach.contains("libraries")));
        if (reach.contains("tests") || reach.contains("libraries")) {
            edits.add(StateEdits.inTests(own));
        }
        if (reach.contains("libraries")) {
            edits.add(StateEdits.inDrivers());
        }
        return edits;
    }

    static synchronized void number(String field) {
        StaticField[] grown = fieldCount < fields.length ? fields : Arrays.copyOf(fields, 2 * fieldCount);
        grown[fieldCount++] = new StaticField(field);
        fields = grown;
    }

    @Override
    public Runnable opened(Subject subject) {
        String scope = subject.method == null ? subject.className : subject.className + "#" + subject.method;
        if (!UNDONE.isEmpty()) {
            RUNS.merge(subject.name(), 1, Integer::sum);
        }
        // The cases of a template are part of it.
        if (OPEN.stream().anyMatch(window -> window.scope.equals(scope))) {
            return null;
        }
        BUSY.set(true);
        try {
            Window window = new Window(scope, UNDONE.getOrDefault(scope, Collections.emptySet()));
            if (!awaitsSetters) {
                window.watchJdk(OF_JDK);
            }
            OPEN.add(window);
            return () -> closed(window);
        } finally {
            EPOCH.incrementAndGet();
            BUSY.remove();
        }
    }

    private void closed(Window window) {
        OPEN.remove(window);
        BUSY.set(true);
        try {
            window.close(settings);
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
        if (awaitsSetters || !UNDONE.isEmpty()) {
            whileBusy(() -> {
                for (Window window : OPEN) {
                    if (!window.watchesJdk()) {
                        window.watchJdk(JdkRoots.defaults());
                    }
                    window.lookAtJdk();
                }
            });
        }
    }

    /** The hook before a call of a static setter, whose class may be a library's and so have no hooks. */
    public static void configuring(Class<?> owner) {
        for (StaticField field : awaitsSetters ? SETTABLE.get(owner) : Collections.<StaticField>emptyList()) {
            if (field.seenIn != EPOCH.get()) {
                look(owner, field, Visit.How.WRITTEN);
            }
        }
    }

    /** The hook before a test reads or writes a field. */
    public static void within(Object test) {
        whileBusy(() -> {
            List<Root> roots = heldBy(test);
            for (Window window : OPEN) {
                for (Root root : roots) {
                    Visit visit = window.visit(root, Visit.How.READ);
                    if (visit.isWatched()) {
                        visit.look(new Visit.Access(Visit.How.READ));
                    }
                }
            }
        });
    }

    private static List<Root> heldBy(Object test) {
        try {
            return HeldRoots.of(test);
        } catch (RuntimeException | LinkageError e) {
            // The type of a field is missing, or a proxy will not answer.
            return Collections.emptyList();
        }
    }

    /** The hook after a call that returns a mock which has to be closed. */
    public static void mocked(Object mock) {
        whileBusy(() -> {
            String name = OpenMock.nameOf(mock);
            for (Window window : name == null ? Collections.<Window>emptyList() : OPEN) {
                window.mocked(name, mock);
            }
        });
    }

    /** The hook at a driver's or a pool's method that takes a statement. */
    public static void executing(Object sql) {
        whileBusy(() -> TableUse.of(String.valueOf(sql)).forEach((table, verb) -> {
            for (Window window : OPEN) {
                TableUse use = window.table(table);
                // Outside a test, a container may be filling the database for all tests.
                if (verb != null && (Running.anyTest() || isCalledFrom(window.scope))) {
                    use.write(verb, RUNS.getOrDefault(Running.currentName(), 1) == 1);
                }
            }
        }));
    }

    private static boolean isCalledFrom(String className) {
        return Arrays.stream(new Throwable().getStackTrace()).anyMatch(frame -> frame.getClassName().equals(className));
    }

    /** Does nothing inside another hook. */
    private static void whileBusy(Runnable work) {
        if (BUSY.get() == null) {
            BUSY.set(true);
            try {
                work.run();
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
