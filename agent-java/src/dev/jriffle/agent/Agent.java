package dev.jriffle.agent;

import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.agent.protocol.Relaunch;
import dev.jriffle.agent.rewrite.Transformer;
import dev.jriffle.agent.state.StateTransformer;
import java.io.IOException;
import java.lang.instrument.Instrumentation;

/** The entry point. It runs in build tools too, so it does nothing that can wait for a test framework. */
public final class Agent {
    private Agent() {}

    public static void premain(String options, Instrumentation given) throws IOException {
        // Both JAVA_TOOL_OPTIONS and the command line may name the agent.
        if (Startup.instrumentation() != null) {
            return;
        }
        Startup.remember(given);
        Relaunch.ifAsked();
        given.addTransformer(new Transformer());
        if (Startup.property("jriffle.state") != null) {
            given.addTransformer(new StateTransformer());
        }
    }
}
