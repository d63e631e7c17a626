package dev.jriffle.agent.jvm;

import java.lang.instrument.Instrumentation;
import java.util.Properties;

/** What the agent was given and found as the JVM started. */
public final class Startup {
    private static Instrumentation instrumentation;
    private static Properties properties;
    private static volatile Thread firstThread = Thread.currentThread();

    private Startup() {}

    /** The thread that runs the tests unless their framework has a pool. */
    public static Thread firstThread() {
        return firstThread;
    }

    /** A warm JVM has one for each plan. */
    public static void runsTestsHere() {
        firstThread = Thread.currentThread();
    }

    public static void remember(Instrumentation given) {
        instrumentation = given;
        properties = (Properties) System.getProperties().clone();
    }

    /** Null if the JVM has no agent. */
    public static Instrumentation instrumentation() {
        return instrumentation;
    }

    /** A system property as it was before any main method ran, or null. */
    public static String property(String name) {
        return properties.getProperty(name);
    }
}
