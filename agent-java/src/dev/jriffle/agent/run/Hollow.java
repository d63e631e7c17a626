package dev.jriffle.agent.run;

import dev.jriffle.agent.protocol.Session;
import dev.jriffle.agent.protocol.Subject;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stops the first run of each test before any of its code, so that only its class is set up and torn down. */
public final class Hollow extends RuntimeException {
    private static final long serialVersionUID = 1;

    private static final boolean IS_ON = Session.plan().has("hollow");
    private static final Set<String> STARTED = ConcurrentHashMap.newKeySet();
    private static final Set<String> STOPPED = ConcurrentHashMap.newKeySet();

    private Hollow() {
        super("only the set-up of the class was to run");
    }

    static void started(Subject test) {
        if (IS_ON && STARTED.add(test.name())) {
            STOPPED.add(test.name());
        }
    }

    static void ended(Subject test) {
        if (IS_ON) {
            STOPPED.remove(test.name());
        }
    }

    /** A framework is about to call a test, or a method that sets one up or tears it down. */
    static void calling() {
        if (IS_ON && STOPPED.contains(Running.currentName())) {
            throw new Hollow();
        }
    }
}
