package dev.jriffle.agent.footprint;

import dev.jriffle.agent.footprint.Footprint.Use;
import dev.jriffle.agent.rewrite.Edit;
import java.security.ProtectionDomain;

/** The hooks in the project's classes. */
public final class CodeHooks implements Edit {
    /** Starts the note on a class that has a method which cannot take its hooks. */
    private static final String UNHOOKED = "?";

    CodeHooks() {}

    @Override
    public String name() {
        return "own-code";
    }

    @Override
    public boolean isWantedIn(String className, ClassLoader loader, ProtectionDomain domain) {
        // A generated subclass only passes calls on.
        if (!Footprints.own.holds(className, loader, domain) || className.contains("$$") && !className.contains("$$inlined")) {
            return false;
        }
        String name = className.replace('/', '.');
        Traced.OWN.put(name, true);
        Footprints.note(Use.loaded, name);
        return true;
    }

    @Override
    public void noted(String note) {
        if (note.startsWith(UNHOOKED)) {
            Footprints.settings.line("", "unhooked").stack(note.substring(UNHOOKED.length())).write();
        } else {
            Traced.number(note);
        }
    }

    /** At the start of a static method or a constructor, and before the use of a static field. */
    public static void running(int number) {
        Traced traced = Traced.numbered(number);
        if (traced.ranIn != Footprints.epoch) {
            traced.ranIn = Footprints.note(Use.ran, traced.name);
            FileHooks.install();
        }
    }

    /** At the start of any other method. */
    public static void runningOn(Object self, int number) {
        Traced traced = Traced.numbered(number);
        if (traced.usedIn != Footprints.epoch) {
            traced.usedIn = Footprints.note(Use.ran, traced.name);
            Fixtures.used(traced, self);
        }
    }

    /** At the end of a constructor. */
    public static void made(Object self, int number) {
        Traced traced = Traced.numbered(number);
        if (traced.searches < Fixtures.MOST_SEARCHES || traced.searchedIn != Footprints.current) {
            Fixtures.made(traced, self);
        }
    }

    public static void initializing(int number) {
        Footprints.initializing(Traced.numbered(number).name);
        running(number);
    }

    /** However the static initializer ends. */
    public static void initialized(int number) {
        Footprints.initialized(Traced.numbered(number).name);
    }
}
