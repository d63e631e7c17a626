package dev.jriffle.runtime.rows;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Settings;

/** The order of rows that a query leaves open. See docs/row-order.md. */
public final class RowOrderKind implements Kind {
    private Settings settings;

    @Override
    public String name() {
        return "row-order";
    }

    @Override
    public boolean start(Settings given) {
        settings = given;
        for (Atom atom : settings.calls()) {
            if (!Reordered.isOrder(atom.value())) {
                throw atom.malformed("the order must be reversed, rotated or shuffled");
            }
        }
        return settings.isOn();
    }

    @Override
    public void editClasses() {
        ClassEdits.addOnce(new Drivers());
    }

    @Override
    public void programStarting() {
        editClasses();
        Statements.start(settings);
    }

    @Override
    public void stop() {
        Statements.stop();
    }
}
