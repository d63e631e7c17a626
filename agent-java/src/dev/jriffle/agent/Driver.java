package dev.jriffle.agent;

import dev.jriffle.agent.driver.Steps;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Failures;
import dev.jriffle.agent.protocol.Session;
import dev.jriffle.agent.run.Running;
import dev.jriffle.runtime.wire.Stderr;

/** The main class that runs tests without a build tool. */
public final class Driver {
    private Driver() {}

    public static void main(String[] arguments) {
        if (Startup.instrumentation() == null || !Session.plan().has("step")) {
            throw Stderr.halt("the driver needs -javaagent, and a plan with steps");
        }
        try {
            Steps.setProperties();
            Steps.run(ClassLoader.getSystemClassLoader());
        } catch (Throwable e) {
            String trace = Failures.trace(e instanceof Reflect.Thrown ? e.getCause() : e);
            // An OutOfMemoryError ends the platform's whole run. The test that is left open takes the blame.
            if (Running.any()) {
                Stderr.say(trace);
            } else {
                Events.error("the driver cannot run the tests: " + trace);
            }
        }
        // Tests leave threads behind.
        System.exit(0);
    }
}
