package dev.jriffle.agent;

import dev.jriffle.agent.footprint.Footprints;
import dev.jriffle.agent.jvm.Modules;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.agent.proof.PatchedClasses;
import dev.jriffle.agent.protocol.Relaunch;
import dev.jriffle.agent.protocol.Session;
import dev.jriffle.agent.rewrite.Edit;
import dev.jriffle.agent.rewrite.FrameworkHooks;
import dev.jriffle.agent.rewrite.Transformer;
import dev.jriffle.agent.run.Running;
import dev.jriffle.agent.run.Watcher;
import dev.jriffle.agent.state.Tracker;
import dev.jriffle.runtime.wire.Plan;
import dev.jriffle.runtime.wire.Settings;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;

/** The entry point. It runs in build tools too, so it does nothing that can wait for a test framework. */
public final class Agent {
    private Agent() {}

    /** The registry. */
    private static Watcher[] watchers() {
        return new Watcher[] {
            new Tracker("test-order"),
            new Tracker("rerun"),
        };
    }

    public static void premain(String options, Instrumentation given) throws IOException {
        // Both JAVA_TOOL_OPTIONS and the command line may name the agent.
        if (Startup.instrumentation() != null) {
            return;
        }
        Startup.remember(given);
        // A daemon that the build has left behind still passes the flags on.
        if (Session.hasEnded()) {
            return;
        }
        // On the boot jar, the plan is part of java.base.
        Modules.openPackageOf(Reflect.find("dev.jriffle.runtime.wire.Plan", null));
        Relaunch.ifAsked();
        PatchedClasses patched = new PatchedClasses();
        if (patched.follow()) {
            given.addTransformer(patched);
        }
        List<Edit> edits = startWatchers();
        edits.add(0, new FrameworkHooks());
        given.addTransformer(new Transformer(edits));
        if (Plan.ofJvm().of(Footprints.NAME).has("track")) {
            recordFootprints(given);
        }
    }

    /** Starts those that the plan turns on, and returns their edits. */
    static List<Edit> startWatchers() {
        List<Edit> edits = new ArrayList<>();
        for (Watcher watcher : watchers()) {
            Settings settings = Plan.ofJvm().serve(watcher.name());
            if (settings.isOn() && watcher.start(settings)) {
                Running.tell(watcher);
                edits.addAll(watcher.edits());
            }
        }
        return edits;
    }

    private static void recordFootprints(Instrumentation given) {
        List<Edit> edits = new ArrayList<>();
        for (Watcher watcher : new Watcher[] {new Footprints(), new Tracker(Footprints.NAME)}) {
            watcher.start(Plan.ofJvm().of(Footprints.NAME));
            Running.tell(watcher);
            edits.addAll(watcher.edits());
        }
        // Such a transformer comes after that of a coverage tool, which knows a class by its bytes.
        given.addTransformer(new Transformer(edits), true);
    }
}
