package dev.jriffle.runtime;

import java.util.TreeMap;
import java.util.TreeSet;

/**
 * For {@code jriffle debug}: numbers the calls at each site, says which are chosen, and writes them down.
 *
 * <p>A line of the record is the API, the site, the call's number and the running test, separated by
 * tabs. The stack and the two orders may follow, each a list separated by U+001F, and then the two
 * fields of {@link Origins}.
 */
final class Recorder {
    /** The site of the identity hashes that no hook sees being drawn. */
    static final String ANYWHERE = "*";
    static final char ITEM_SEPARATOR = 0x1F;

    private static final String RECORD = "jriffle.record";
    private static final String OTHERS = "jriffle.others";
    /** Past this many calls at a site, only each multiple of it is written. */
    private static final int SAMPLING = 64;
    /** The most origins that are described for one site and test. */
    private static final int MOST_ORIGINS = 64;

    /** Seeds the choices that are not chosen, where the stock JDK has no fixed answer to give. */
    final long othersSeed;
    /** Null if all are. */
    private final ChosenCalls chosen;
    private final LogFile record = new LogFile(RECORD);
    private final TreeMap<String, Site> sites = new TreeMap<>();

    private static final class Site {
        int calls;
        boolean described;
        Scope describedScope;
        Scope lastScope;
        /** Those described in {@code describedScope}. */
        final TreeSet<String> origins = new TreeSet<>();

        /** With few sites chosen, it can afford a stack for each test and origin. */
        boolean isNew(Scope scope, String origin) {
            if (scope != describedScope) {
                describedScope = scope;
                origins.clear();
            }
            return origins.size() < MOST_ORIGINS && origins.add(origin);
        }
    }

    private Recorder(String only) {
        chosen = only == null ? null : new ChosenCalls(only);
        othersSeed = Settings.parseSeed(OTHERS, System.getProperty(OTHERS, "0"));
        if (chosen != null && record.isOpen()) {
            Origins.start(chosen);
        }
    }

    /** Returns null unless a property asks for one. */
    static Recorder fromProperties() {
        String only = System.getProperty(ChosenCalls.PROPERTY);
        String path = System.getProperty(RECORD);
        return only == null && path == null ? null : new Recorder(only);
    }

    boolean choosesAnywhere(String api) {
        record.write(api + "\t" + ANYWHERE + "\t1\t\n");
        return chosen == null || chosen.holds(api + "@" + ANYWHERE, 1);
    }

    /** What {@link #chooses} would say, without counting a call. */
    boolean wouldChoose(String api, ThreadState thread) {
        if (chosen == null || !chosen.mentions(api)) {
            return chosen == null;
        }
        enter(thread);
        try {
            String key = api + "@" + Frames.siteOf(new Throwable().getStackTrace());
            synchronized (this) {
                return chosen.holds(key, siteFor(key).calls + 1);
            }
        } finally {
            leave(thread);
        }
    }

    /**
     * Counts the call that this thread is making.
     *
     * @param subject what is being ordered, as {@link Orderings} takes it
     */
    boolean chooses(String api, Object subject, long order, ThreadState thread) {
        enter(thread);
        try {
            StackTraceElement[] stack = new Throwable().getStackTrace();
            String site = Frames.siteOf(stack);
            String key = api + "@" + site;
            Scope scope = Harness.scopeOf(thread);
            int call;
            boolean isChosen;
            boolean describes;
            boolean isSampled;
            synchronized (this) {
                Site known = siteFor(key);
                call = ++known.calls;
                isChosen = chosen == null || chosen.holds(key, call);
                describes = isChosen && !known.described;
                isSampled = call <= SAMPLING || call % SAMPLING == 0 || scope != known.lastScope;
                known.described |= describes;
                known.lastScope = scope;
            }
            String origin = null;
            if (isChosen && chosen != null && record.isOpen()) {
                origin = Origins.describe(api, subject);
                synchronized (this) {
                    describes = siteFor(key).isNew(scope, origin);
                }
            }
            if (record.isOpen() && (describes || isSampled)) {
                String line = api + "\t" + site + "\t" + call + "\t" + (scope == null ? "" : Orderings.plain(scope.name));
                if (describes) {
                    line += "\t" + Frames.describe(stack) + (origin == null ? "" : "\t" + Orderings.both(subject, order, thread) + "\t" + origin);
                }
                record.write(line + "\n");
            }
            return isChosen;
        } finally {
            leave(thread);
        }
    }

    private Site siteFor(String key) {
        Site site = sites.get(key);
        if (site == null) {
            site = new Site();
            sites.put(key, site);
        }
        return site;
    }

    /** Our own work must make no choice and shift no hash. */
    private static void enter(ThreadState thread) {
        thread.pauses++;
        IdentityHashes.beginDetour();
    }

    private static void leave(ThreadState thread) {
        IdentityHashes.endDetour();
        thread.pauses--;
    }
}
