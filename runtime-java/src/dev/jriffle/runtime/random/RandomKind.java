package dev.jriffle.runtime.random;

import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Settings;

/** The values of generators that the program did not seed. See docs/random.md. */
public final class RandomKind implements Kind {
    private Settings settings;

    @Override
    public String name() {
        return "random";
    }

    @Override
    public boolean start(Settings given) {
        settings = given;
        for (Atom atom : settings.calls()) {
            if (Place.named(atom.value()) == null) {
                throw atom.malformed("the place must be low, high, middle or fifth");
            }
        }
        return settings.isOn();
    }

    @Override
    public void programStarting() {
        Draws.forcer = new Forcer(settings);
    }

    @Override
    public void stop() {
        Draws.forcer = null;
    }

    /** What a constructor draws counts for the class, and must not depend on the instances before it. */
    @Override
    public void instantiating(String name) {
        Draws.forcer.restartScope();
    }

    @Override
    public void repeating() {
        Draws.forcer.repeats++;
    }
}
