package dev.jriffle.agent.run;

import dev.jriffle.agent.protocol.PerPlan;
import dev.jriffle.agent.protocol.Session;
import dev.jriffle.agent.protocol.Subject;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stops the first run of each test before any of its code, so that only its class is set up and torn down. */
public final class Hollow extends RuntimeException {
    private static final long serialVersionUID = 1;

    private static final PerPlan<Set<String>> STARTED = new PerPlan<Set<String>>() {
        @Override
        protected Set<String> create() {
            return ConcurrentHashMap.newKeySet();
        }
    };
    private static final Set<String> STOPPED = ConcurrentHashMap.newKeySet();

    private Hollow() {
        super("only the set-up of the class was to run");
    }

    private static boolean isOn() {
        return Session.plan().has("hollow");
    }

    static void started(Subject test) {
        if (isOn() && STARTED.get().add(test.name())) {
            STOPPED.add(test.name());
        }
    }

    static void ended(Subject test) {
        if (isOn()) {
            STOPPED.remove(test.name());
        }
    }

    /** A framework is about to call a test, or a method that sets one up or tears it down. */
    static void calling() {
        if (isOn() && STOPPED.contains(Running.currentName())) {
            throw new Hollow();
        }
    }
}
