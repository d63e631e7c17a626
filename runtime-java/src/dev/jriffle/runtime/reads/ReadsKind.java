package dev.jriffle.runtime.reads;

import dev.jriffle.runtime.Clocks;
import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.wire.Settings;

/** Records the reads of clocks, generators and the environment, and serves them again. It has no executions, so it needs no ID. */
public final class ReadsKind implements Kind {
    private Settings settings;

    @Override
    public String name() {
        return Reads.KIND;
    }

    @Override
    public boolean start(Settings given) {
        settings = given;
        return settings.has("record");
    }

    @Override
    public void editClasses() {
        Clocks.follow();
    }

    @Override
    public void stop() {
        Reads.stop();
    }

    @Override
    public void programStarting() {
        editClasses();
        Reads.start(settings);
    }

    @Override
    public void repeating() {
        Reads.repeating();
    }

    @Override
    public long clockRead(String source, long live) {
        return Reads.number(Reads.TIME, source, live);
    }
}
