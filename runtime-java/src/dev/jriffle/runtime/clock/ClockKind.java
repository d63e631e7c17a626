package dev.jriffle.runtime.clock;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.Clocks;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.WallClock;
import dev.jriffle.runtime.wire.Settings;

/** How far the wall clock moves between two reads. See docs/clock.md. */
public final class ClockKind implements Kind {
    private Reader reader;

    @Override
    public String name() {
        return "clock";
    }

    @Override
    public boolean start(Settings settings) {
        reader = settings.isOn() ? new Reader(settings) : null;
        return reader != null;
    }

    @Override
    public void editClasses() {
        Clocks.follow();
        ClassEdits.addOnce(new Waits());
    }

    @Override
    public void programStarting() {
        editClasses();
        // A plain program is its own test.
        if (Harness.scopeOf(ThreadState.current()) != null) {
            reader.testBegins();
        }
        Waits.start(reader.hand);
        WallClock.pace = reader;
    }

    @Override
    public void stop() {
        WallClock.pace = null;
        Waits.stop();
    }

    @Override
    public void attached() {
        reader.testEnded();
    }

    @Override
    public void instantiating(String name) {
        reader.testBegins();
    }

    @Override
    public void scopeStarted(Scope scope) {
        if (scope.name.indexOf('#') >= 0) {
            reader.testBegins();
        }
    }

    @Override
    public void scopeEnded(Scope scope) {
        reader.testEnded();
    }

    @Override
    public long clockRead(String source, long live) {
        if (source.equals("System.nanoTime")) {
            reader.hand.timed(live);
        }
        return live;
    }
}
