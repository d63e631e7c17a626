package java.lang;

import dev.jriffle.runtime.machine.Processors;
import dev.jriffle.runtime.reads.Reads;
import dev.jriffle.runtime.reads.Surroundings;

/** A Runtime has no state of its own, so this one can stand in for the JDK's. */
final class JriffleRuntime extends Runtime {
    private static final Runtime INSTANCE = new JriffleRuntime();

    static Runtime instead(Runtime stock) {
        return Reads.isOn() || Processors.areVaried() ? INSTANCE : stock;
    }

    @Override
    public int availableProcessors() {
        return Surroundings.processors(Processors.count(super.availableProcessors()));
    }
}
