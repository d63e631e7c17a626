package dev.jriffle.runtime.environment;

import dev.jriffle.runtime.Clocks;
import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Settings;

/** The locale, the time zone, the charset and the date. */
public final class EnvironmentKind implements Kind {
    private Settings settings;

    @Override
    public String name() {
        return "environment";
    }

    @Override
    public boolean start(Settings given) {
        settings = given;
        Atom id = settings.get("id");
        if (id != null && id.isShorthand()) {
            throw id.malformed("this kind needs more than a property; use: jriffle run --id " + id.value());
        }
        return id != null;
    }

    @Override
    public void editClasses() {
        Clocks.follow();
    }

    @Override
    public void stop() {
        Shift.stop();
        Defaults.stop();
        Calls.stop();
    }

    @Override
    public void programStarting() {
        Calls.start(settings);
        Defaults.start(settings);
    }
}
