package dev.jriffle.agent;

import java.lang.instrument.Instrumentation;
import java.util.Properties;

/** The entry point. It runs in build tools too, so it does nothing that can wait for a test framework. */
public final class Agent {
    static final int EXIT_NOT_DONE = 2;

    private static Instrumentation instrumentation;
    private static Properties initialProperties;

    private Agent() {}

    public static void premain(String options, Instrumentation given) {
        // Both JAVA_TOOL_OPTIONS and the command line may name the agent.
        if (instrumentation != null) {
            return;
        }
        instrumentation = given;
        initialProperties = (Properties) System.getProperties().clone();
        Relaunch.ifAsked();
        given.addTransformer(new Transformer());
    }

    static Instrumentation instrumentation() {
        return instrumentation;
    }

    /** A system property as it was before any main method ran, or null. */
    static String initialProperty(String name) {
        return initialProperties.getProperty(name);
    }
}
