package dev.jriffle.runtime.boot;

import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Plan;
import dev.jriffle.runtime.wire.Settings;

/** Makes entries of the system properties that serve every kind. What the plan itself says goes first. */
final class Shorthands {
    private static final String ID = "jriffle.id";
    private static final String ONLY = "jriffle.only";
    private static final String CONTROL = "jriffle.control";

    private Shorthands() {}

    static void addTo(Plan plan, Kind[] kinds) {
        Settings leading = plan.leading();
        if (leading == null) {
            leading = plan.of(kinds[0].name());
            for (Kind kind : kinds) {
                leading = System.getProperty(ID, "").startsWith(kind.name() + "-") ? plan.of(kind.name()) : leading;
            }
            leading.addShorthand("id", ID);
        }
        if (System.getProperty(ONLY) != null && !leading.isOnlyChosen()) {
            leading.add("only", ONLY);
            for (String entry : System.getProperty(ONLY).split(";")) {
                Atom atom = entry.isEmpty() ? null : leading.add(entry, ONLY);
                if (atom != null && !atom.hasSite()) {
                    throw atom.malformed("expected API@SITE, as `jriffle debug` prints it");
                }
            }
        }
        String control = System.getProperty(CONTROL, "false");
        if (!control.equals("false")) {
            Atom atom = plan.harness().add("control", CONTROL);
            if (!control.equals("true")) {
                throw atom.malformed("expected true or false");
            }
        }
    }
}
