package dev.jriffle.runtime.machine;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.wire.Settings;

/** When garbage is collected, the number of processors, and a port that is taken. See docs/machine.md. */
public final class MachineKind implements Kind {
    private static final int MANY_PROCESSORS = 64;

    private Settings settings;

    @Override
    public String name() {
        return "machine";
    }

    @Override
    public boolean start(Settings given) {
        settings = given;
        return settings.isOn();
    }

    @Override
    public void editClasses() {
        ClassEdits.addOnce(new WeakReads());
    }

    @Override
    public void programStarting() {
        editClasses();
        boolean isSmall = settings.place() % 2 == 0;
        Processors.current = settings.has("keeps-processors") ? null : new Processors(settings, isSmall ? 1 : MANY_PROCESSORS);
        Garbage.current = isSmall || settings.isOnlyChosen() ? new Garbage(settings) : null;
        Ports.current = isSmall || settings.isOnlyChosen() ? new Ports(settings) : null;
    }

    @Override
    public void stop() {
        Processors.current = null;
        Garbage.current = null;
        Ports.current = null;
    }
}
