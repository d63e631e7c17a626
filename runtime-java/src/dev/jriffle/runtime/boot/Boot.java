package dev.jriffle.runtime.boot;

import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.wire.Log;
import dev.jriffle.runtime.wire.Plan;
import dev.jriffle.runtime.wire.Stderr;
import java.io.FileOutputStream;
import java.io.IOException;

/** Switches the runtime on, once the JDK has finished its own start. */
public final class Boot {
    private static boolean programHasStarted;

    private Boot() {}

    public static void jdkStarted(String jdk) {
        String running = System.getProperty("java.runtime.version");
        if (!jdk.equals(running)) {
            throw Stderr.halt("this boot jar was made for JDK " + jdk + ", but this is JDK " + running
                    + "; make one for this JDK with: instrument \"" + System.getProperty("java.home") + "\" out.jar");
        }
        startKinds();
        signRoll();
    }

    /** A warm JVM has taken its next plan, which this thread is about to run. */
    public static void restart() {
        startKinds();
        programHasStarted = false;
        programStarting();
        Harness.attach();
    }

    /** Before a warm JVM loads any library. */
    public static void editClasses() {
        for (Kind kind : Kinds.all()) {
            kind.editClasses();
        }
    }

    private static void startKinds() {
        Plan plan = Plan.ofJvm();
        Kind[] kinds = Kinds.all();
        Harness.start();
        try {
            Shorthands.addTo(plan, kinds);
            for (Kind kind : kinds) {
                if (kind.start(plan.serve(kind.name()))) {
                    Harness.switchOn(kind);
                }
            }
        } catch (IllegalArgumentException e) {
            throw Stderr.halt(e.getMessage());
        }
    }

    public static void programStarting() {
        if (programHasStarted) {
            return;
        }
        programHasStarted = true;
        try {
            // The agent has kinds of its own, so it is too early to tell before now.
            if (Plan.ofJvm().unserved() != null) {
                throw Plan.ofJvm().unserved().malformed("neither the boot jar nor an agent knows its kind");
            }
            Log.open();
            Harness.programStarting();
        } catch (IllegalArgumentException e) {
            throw Stderr.halt(e.getMessage());
        }
    }

    /** Tells {@code jriffle run} that its command did start a JVM on the boot jar, with one byte for each. */
    private static void signRoll() {
        String roll = System.getProperty("jriffle.roll");
        if (roll == null) {
            return;
        }
        try (FileOutputStream out = new FileOutputStream(roll, true)) {
            out.write('+');
        } catch (IOException e) {
            // This JVM has outlived the command, and nobody is counting any more.
        }
    }
}
