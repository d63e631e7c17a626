package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.wire.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Logs the accesses to whatever two threads touch and one of them writes. It keeps no object alive. */
final class Trace {
    /** For one test. */
    private static final int MOST_LINES = 4000;
    private static final int MOST_WAITING = 200_000;

    static final class Access {
        final Scope scope;
        final ThreadDelays thread = ThreadDelays.current();
        /** The key and the number of the call at which the thread can be held. */
        final String call;
        final String frame;
        /** That of a site, {@code change} or {@code hashing} for a write to an unsynchronised collection, {@code start} or {@code signal}. */
        String act;
        String subject = "";
        /** The hash of the object, and that of the field or the index. */
        long place;
        /** How often this thread has been at the site. */
        int visit = 1;
        String[] locks = {};
        /** The test is looking at an outcome. */
        boolean isCheck;
        private int sequence;

        Access(Scope scope, String key, int call, String frame, String act) {
            this.scope = scope;
            this.call = key + "#" + call;
            this.frame = frame;
            this.act = act;
        }
    }

    private static final class Place {
        final List<Access> waiting = new ArrayList<>();
        boolean isWritten;
        boolean isShared;
    }

    private final Settings settings;
    private final TreeMap<Long, Place> places = new TreeMap<>();
    private int sequence;
    private int lines;
    private int waiting;

    Trace(Settings settings) {
        this.settings = settings;
    }

    /** A test that runs beside others shares its places with them. */
    synchronized void testStarted(boolean isParallel) {
        lines = 0;
        if (!isParallel) {
            places.clear();
            waiting = 0;
        }
    }

    synchronized void add(Access access) {
        access.sequence = ++sequence;
        Place place = places.get(access.place);
        if (place == null) {
            if (waiting >= MOST_WAITING) {
                return;
            }
            place = new Place();
            places.put(access.place, place);
        }
        Access first = place.waiting.isEmpty() ? access : place.waiting.get(0);
        place.isWritten |= !access.act.equals(Site.READ);
        place.isShared |= first.thread != access.thread || first.scope != access.scope && access.scope.isPooled;
        if (place.isWritten && place.isShared) {
            for (Access earlier : place.waiting) {
                write(earlier, false);
            }
            waiting -= place.waiting.size();
            place.waiting.clear();
            write(access, false);
        } else if (waiting < MOST_WAITING) {
            waiting++;
            place.waiting.add(access);
        }
    }

    /** A thread is held before {@code access}, which it may never get to. So that place counts as shared from now on. */
    synchronized void held(Access access) {
        access.sequence = ++sequence;
        places.putIfAbsent(access.place, new Place());
        Place place = places.get(access.place);
        place.isShared = true;
        place.isWritten = true;
        for (Access earlier : place.waiting) {
            write(earlier, false);
        }
        place.waiting.clear();
        write(access, true);
    }

    /** In a deadlock, a thread has never got to a lock that it would have shared. */
    synchronized void tellLocks() {
        for (Place place : places.values()) {
            for (Access access : place.waiting) {
                if (access.act.equals(Site.LOCK)) {
                    write(access, false);
                }
            }
        }
    }

    /** Logs it in any case. */
    synchronized void note(Access access) {
        access.sequence = ++sequence;
        write(access, false);
    }

    private void write(Access access, boolean isHeld) {
        if (lines++ < MOST_LINES) {
            settings.line(access.scope.name, access.call).subject(access.subject).extra(0, access.frame).extra(1, Integer.toString(access.sequence))
                    .extra(2, access.thread.label(access.scope)).extra(3, Long.toHexString(access.place)).extra(4, Integer.toString(access.visit))
                    .extra(5, access.act).extraList(6, access.locks).extra(7, isHeld ? "held" : access.isCheck ? "check" : "").write();
        }
    }
}
