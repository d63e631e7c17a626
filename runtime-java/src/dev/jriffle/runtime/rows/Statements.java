package dev.jriffle.runtime.rows;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.Slot;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.WeakTable;
import dev.jriffle.runtime.wire.Settings;
import java.lang.ref.WeakReference;
import java.util.TreeSet;

/** Follows each statement from its text to its result, and reorders the rows before the program sees one. */
public final class Statements {
    /** Reordering copies the list of rows. */
    private static final int MOST_ROWS = 100_000;
    /** What they read of the schema and of their own tables is no concern of the project's. */
    private static final String[] MIGRATORS = {
        "org.flywaydb.", "com.googlecode.flyway.", "liquibase.", "org.hibernate.tool.", "org.apache.ibatis.migration.", "io.ebean.migration.", "org.jooq.meta.",
        "org.dbunit.", "org.springframework.jdbc.datasource.init.", "org.testcontainers.",
    };
    /** Kept from plan to plan, as a pool keeps its statements. */
    private static final WeakTable<Asked> OPEN = new WeakTable<>();
    private static final Slot<TreeSet<String>> LOGGED = new Slot<TreeSet<String>>() {
        @Override
        protected TreeSet<String> create() {
            return new TreeSet<>();
        }
    };

    /** Null while the kind is off. */
    private static volatile Settings settings;

    private static final class Asked {
        final Query query;
        /** It passes several hooks, and may be asked for again while it is read. */
        WeakReference<Object> lastResult = new WeakReference<>(null);

        Asked(Query query) {
            this.query = query;
        }
    }

    private Statements() {}

    static void start(Settings given) {
        settings = given;
    }

    static void stop() {
        settings = null;
    }

    static void cannotReach(String driver) {
        Settings current = settings;
        if (current != null) {
            current.line("", "left=driver").subject(driver).write();
        }
    }

    public static void asked(Object statement, Object sql) {
        if (statement != null && sql instanceof String) {
            Query query = Query.ifOpen((String) sql, Drivers.speaksMySql(statement));
            OPEN.put(statement, query == null ? null : new Asked(query));
        }
    }

    public static void answered(Object result, Object statement) {
        Settings current = settings;
        Asked asked = current == null || result == null ? null : OPEN.get(statement);
        if (asked == null || asked.lastResult.get() == result) {
            return;
        }
        asked.lastResult = new WeakReference<>(result);
        Harness.enter();
        try {
            reorder(current, asked.query, Store.of(result));
        } catch (IllegalAccessException | SecurityException e) {
            current.line("", "left=driver").subject(result.getClass().getName()).write();
        } finally {
            Harness.leave();
        }
    }

    private static void reorder(Settings settings, Query query, Store store) throws IllegalAccessException {
        if (store != null) {
            store.arrange(null);
        }
        ThreadState thread = ThreadState.current();
        Scope scope = Harness.scopeOf(thread);
        String order = scope == null ? null : settings.answer(query.key(), 1, scope.name, Reordered.orderAt(settings.place()));
        StackTraceElement[] stack = order == null || store != null && store.rows.size() < 2 ? null : Frames.here();
        if (stack == null || !isForProgram(stack) || settings.isControl() || !Harness.admitsChoice(thread)) {
            return;
        }
        boolean isFirst;
        boolean isLeft = store == null || store.rows.size() > MOST_ROWS;
        synchronized (LOGGED.of(scope)) {
            isFirst = LOGGED.of(scope).add(query.key() + isLeft);
        }
        if (!isLeft) {
            store.arrange(new Reordered(store.rows, order, settings.seed()));
        }
        if (isFirst && isLeft) {
            settings.line(scope.name, "left=" + (store == null ? "streamed" : MOST_ROWS)).subject(query.key()).write();
        } else if (isFirst) {
            // The field for the stock answer is the one in which secrets are masked.
            settings.line(scope.name, query.key() + "#1=" + order).stack(settings.isOnlyChosen() ? Frames.describe(stack) : new String[0]).stock(query.text())
                    .extra(0, Integer.toString(store.rows.size())).write();
        }
    }

    /** False for a migration, for the driver's own queries, as behind {@code DatabaseMetaData}, and for a trigger in an embedded database. */
    private static boolean isForProgram(StackTraceElement[] stack) {
        boolean hasLeftDriver = false;
        for (StackTraceElement frame : stack) {
            String name = frame.getClassName();
            if (Frames.isIn(MIGRATORS, frame) || Drivers.isDriver(name) && (hasLeftDriver || !Drivers.isStatement(name))) {
                return false;
            }
            hasLeftDriver |= !Drivers.isDriver(name) && !Frames.isJdk(frame);
        }
        return true;
    }
}
