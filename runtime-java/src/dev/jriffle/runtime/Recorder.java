package dev.jriffle.runtime;

import dev.jriffle.runtime.wire.Line;
import dev.jriffle.runtime.wire.Settings;
import java.util.TreeMap;
import java.util.TreeSet;

/** For a kind whose calls are too many to log them all: numbers those at each site across the JVM, says which are chosen, and logs a sample. */
public final class Recorder {
    /** The site of the choices that no hook sees being made. */
    private static final String ANYWHERE = "*";
    /** Past this many calls at a site, only each multiple of it is written. */
    private static final int SAMPLING = 64;
    /** The most subjects that are described for one site and test. */
    private static final int MOST_SUBJECTS = 64;

    private final Settings settings;
    private final boolean isTraced;
    private final boolean choosesAll;
    private final TreeMap<String, Site> sites = new TreeMap<>();

    /** What a call is about. It is asked only where few calls are chosen. */
    public interface Details {
        /** Fills in what tells this subject from others at the same site. */
        default void identify(Line line) {}

        /** Fills in the answers. */
        void show(Line line);
    }

    private static final class Site {
        int calls;
        boolean described;
        Scope describedScope;
        Scope lastScope;
        /** Those described in {@code describedScope}. */
        final TreeSet<String> subjects = new TreeSet<>();

        /** With few sites chosen, it can afford a stack for each test and subject. */
        boolean isNew(Scope scope, String subject) {
            if (scope != describedScope) {
                describedScope = scope;
                subjects.clear();
            }
            return subjects.size() < MOST_SUBJECTS && subjects.add(subject);
        }
    }

    private Recorder(Settings settings) {
        this.settings = settings;
        isTraced = settings.isTraced();
        choosesAll = !settings.isOnlyChosen();
    }

    /** Null unless the plan traces the calls or chooses among them. */
    public static Recorder of(Settings settings) {
        return settings.isTraced() || settings.isOnlyChosen() ? new Recorder(settings) : null;
    }

    public boolean choosesAnywhere(String api) {
        if (isTraced) {
            settings.line("", api + "@" + ANYWHERE + "#1").write();
        }
        return choosesAll || settings.chosen(api + "@" + ANYWHERE, 1, "") != null;
    }

    /** What {@link #chooses} would say, without counting a call. */
    public boolean wouldChoose(String api) {
        if (choosesAll || !settings.mentions(api)) {
            return choosesAll;
        }
        Harness.enter();
        try {
            String key = api + "@" + Frames.siteOf(new Throwable().getStackTrace());
            String during = Harness.during(ThreadState.current());
            synchronized (this) {
                return settings.chosen(key, siteFor(key).calls + 1, during) != null;
            }
        } finally {
            Harness.leave();
        }
    }

    /**
     * Counts the call that this thread is making.
     *
     * @param details null if there is nothing to show
     */
    public boolean chooses(String api, Details details) {
        Harness.enter();
        try {
            StackTraceElement[] stack = new Throwable().getStackTrace();
            String key = api + "@" + Frames.siteOf(stack);
            Scope scope = Harness.scopeOf(ThreadState.current());
            String during = scope == null ? "" : scope.name;
            int call;
            boolean isChosen;
            boolean describes;
            boolean isSampled;
            synchronized (this) {
                Site known = siteFor(key);
                call = ++known.calls;
                isChosen = choosesAll || settings.chosen(key, call, during) != null;
                describes = isChosen && !known.described;
                isSampled = call <= SAMPLING || call % SAMPLING == 0 || scope != known.lastScope;
                known.described |= describes;
                known.lastScope = scope;
            }
            boolean isOneOfFew = isChosen && !choosesAll && isTraced;
            if (isOneOfFew) {
                String subject = identified(settings.line("", key), details).toString();
                synchronized (this) {
                    describes = siteFor(key).isNew(scope, subject);
                }
            }
            if (isTraced && (describes || isSampled)) {
                Line line = settings.line(during, key + "#" + call);
                if (describes && isOneOfFew && details != null) {
                    details.show(identified(line, details));
                }
                (describes ? line.stack(Frames.describe(stack)) : line).write();
            }
            return isChosen;
        } finally {
            Harness.leave();
        }
    }

    private static Line identified(Line line, Details details) {
        if (details != null) {
            details.identify(line);
        }
        return line;
    }

    private Site siteFor(String key) {
        Site site = sites.get(key);
        if (site == null) {
            site = new Site();
            sites.put(key, site);
        }
        return site;
    }
}
