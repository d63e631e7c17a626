package dev.jriffle.runtime.boot;

import dev.jriffle.runtime.Kind;

/** The registry. */
final class Kinds {
    private Kinds() {}

    /** The first takes the IDs that name no kind. Each gets a call before those after it do. */
    static Kind[] all() {
        return new Kind[] {
            new dev.jriffle.runtime.collections.CollectionsKind(),
            new dev.jriffle.runtime.environment.EnvironmentKind(),
            new dev.jriffle.runtime.timing.TimingKind(),
            new dev.jriffle.runtime.random.RandomKind(),
            new dev.jriffle.runtime.clock.ClockKind(),
            new dev.jriffle.runtime.machine.MachineKind(),
            new dev.jriffle.runtime.rows.RowOrderKind(),
            new dev.jriffle.runtime.reads.ReadsKind(),
        };
    }
}
