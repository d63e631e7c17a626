package dev.jriffle.runtime.clock;

import static dev.jriffle.runtime.WallClock.NANOS_PER_MILLI;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Mix;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.Slot;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.WallClock;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Line;
import dev.jriffle.runtime.wire.Settings;

/** Finds the program's reads among all that the wall clock gets, and decides what happens at each. */
final class Reader implements WallClock.Pace {
    private static final String SAME = "same-millisecond";
    private static final String NEXT = "next-millisecond";
    /** With one, a read in milliseconds might be only just in the next. */
    private static final long PAUSE = 2 * NANOS_PER_MILLI;
    /** In one test. Each costs a stack trace. */
    private static final int MOST_LOOKS = 512;
    private static final int MOST_READS = 24;
    private static final String[] CONDUITS = {
        "java.time.", "java.util.Date", "java.util.Calendar", "java.util.GregorianCalendar", "java.util.JapaneseImperialCalendar", "sun.util.BuddhistCalendar",
        "sun.util.locale.provider.CalendarProviderImpl", "java.util.stream.", "java.util.Optional", "java.lang.invoke.", "java.lang.reflect.",
        "jdk.internal.reflect.", "sun.reflect.",
    };

    final Hand hand;
    private final Settings settings;
    private final int place;
    /** Null unless an atom names a boundary. */
    private final Approach approach;
    private final Slot<Counts> counts = new Slot<Counts>() {
        @Override
        protected Counts create() {
            return new Counts();
        }
    };
    /** What the program has read last, or 0. */
    private volatile long previous;

    private static final class Counts {
        int looks;
        int reads;
    }

    Reader(Settings settings) {
        this.settings = settings;
        place = settings.place();
        Boundary boundary = null;
        for (Atom atom : settings.calls()) {
            Boundary named = Boundary.named(atom.value());
            if (named == null && !atom.value().equals(SAME) && !atom.value().equals(NEXT)) {
                throw atom.malformed("the step must be " + SAME + ", " + NEXT + ", next-second, next-minute, next-day or next-month");
            }
            boundary = named == null ? boundary : named;
        }
        long moved = settings.has("moved") ? settings.get("moved").number(Integer.MIN_VALUE, Integer.MAX_VALUE) : 0;
        hand = new Hand(boundary == null ? moved * NANOS_PER_MILLI : 0, settings.isControl());
        approach = boundary == null || settings.isControl() ? null : new Approach(boundary, hand, moved);
    }

    void testBegins() {
        Scope scope = ThreadState.current().ownScope();
        if (scope != null) {
            // What a constructor reads counts for the class, and must not depend on the instances before it.
            counts.of(scope).looks = 0;
            counts.of(scope).reads = 0;
        }
        if (approach != null) {
            approach.testBegins();
        }
    }

    void testEnded() {
        hand.catchUp();
        if (approach != null) {
            approach.testEnded();
        }
    }

    @Override
    public long shown(long real, boolean mayBePrograms) {
        ThreadState thread = ThreadState.current();
        boolean isOutside = mayBePrograms && !thread.isInside();
        if (isOutside && approach != null) {
            approach.firstRead(real);
        }
        long shown = hand.show(real, System.nanoTime(), Waits.take(thread));
        Scope scope = isOutside ? Harness.scopeOf(thread) : null;
        Counts seen = scope == null ? null : counts.of(scope);
        if (seen == null || seen.reads >= MOST_READS || seen.looks++ >= MOST_LOOKS) {
            return shown;
        }
        StackTraceElement[] stack = Frames.here();
        int site = Frames.programsCall(stack, CONDUITS);
        if (site < 0) {
            return shown;
        }
        seen.reads++;
        return answer(real, shown, "read@" + Frames.print(stack[site]), stack, scope);
    }

    private long answer(long real, long usual, String key, StackTraceElement[] stack, Scope scope) {
        int call = scope.number(key);
        String step = settings.answer(key, call, scope.name, byId(key, call));
        boolean isForced = step != null && !settings.isControl() && (previous != 0 || !step.equals(NEXT)) && Harness.admitsChoice(ThreadState.current());
        long shown = usual;
        if (approach != null) {
            approach.programReads(real, usual);
            if (isForced && Boundary.named(step) != null) {
                hand.pass(real);
            }
            shown = hand.show(real, System.nanoTime(), false);
        }
        if (isForced && step.equals(NEXT)) {
            hand.endTick();
            shown = hand.show(real + pause(hand.show(real, System.nanoTime(), false)), System.nanoTime(), false);
        }
        previous = shown;
        long local = shown / NANOS_PER_MILLI + (approach == null ? 0 : approach.zoneMillis());
        Line line = settings.line(scope.name, key + "#" + call + (isForced ? "=" + step : "")).extra(0, Long.toString(local));
        (settings.isOnlyChosen() || settings.isTraced() ? line.stack(Frames.describe(stack)) : line).write();
        // A real clock may move on at any read. So where the ID moves it at each, its control and its other reads get one that does not.
        if (isForced && step.equals(SAME) || place == 1 && (settings.isControl() || settings.isOnlyChosen())) {
            hand.stand(System.nanoTime());
        }
        return shown;
    }

    private String byId(String key, int call) {
        long choice = place < 2 ? place : Math.floorMod(Mix.of(Mix.of(settings.seed(), key), call), 3L);
        return choice == 0 ? SAME : choice == 1 ? NEXT : null;
    }

    /** It is a real one, so that clocks outside the JVM agree. Returns its length. */
    private long pause(long shown) {
        long length = Math.min(PAUSE, Math.max(0, Hand.wholeMillis(previous + PAUSE - shown)));
        for (long began = System.nanoTime(); System.nanoTime() - began < length; ) {
            Thread.yield();
        }
        return length;
    }
}
