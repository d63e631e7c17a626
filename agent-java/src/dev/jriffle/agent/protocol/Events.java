package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.MainClass;
import dev.jriffle.agent.jvm.Origins;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.RuntimeLink;
import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.runtime.wire.Log;
import dev.jriffle.runtime.wire.Plan;
import dev.jriffle.runtime.wire.Stderr;
import java.io.File;
import java.io.IOException;

/** What the agent writes to the log. */
public final class Events {
    private static final int DISPLAY_BYTES = 1024;

    private static Plan announced;
    private static boolean launchReported;

    private Events() {}

    /** A framework begins to look for tests. */
    public static synchronized void announce() {
        if (announced == Plan.ofJvm() || !Log.isOn()) {
            return;
        }
        announced = Plan.ofJvm();
        write(new Json().put("event", "jvm").put("pid", pid()).put("main", MainClass.name())
                .put("java_home", Startup.property("java.home")).put("jdk", Startup.property("java.runtime.version"))
                .put("folder", Startup.property("user.dir")).put("id", Plan.ofJvm().receipt()));
    }

    public static void start(Subject subject, boolean unshuffled, boolean container, boolean ordered, boolean pooled) {
        if (!Log.isOn()) {
            return;
        }
        Json event = new Json().put("event", "start").put("name", subject.name()).put("root", subject.root)
                .put("framework", subject.framework).put("display", Failures.capped(subject.display, DISPLAY_BYTES))
                .put("unshuffled", unshuffled).putIfKnown("row", subject.row).putIfKnown("ordered", ordered ? true : null)
                .putIfKnown("pooled", pooled ? true : null).putIfKnown("origin", subject.method == null ? Origins.of(subject.type) : null);
        // Made outside the lock: it loads classes, and the transformer may report an error.
        Json launch = isFirstStart() && Session.plan().has("record") ? Launch.describe(subject) : null;
        if (launch != null) {
            write(launch);
        }
        write(container ? event.put("container", true) : event);
    }

    private static synchronized boolean isFirstStart() {
        boolean first = !launchReported;
        launchReported = true;
        return first;
    }

    public static void end(Subject subject, String outcome, boolean blocked, long millis, long loaded, Throwable failure) {
        if (Log.isOn()) {
            Json event = new Json().put("event", "end").put("name", subject.name()).put("outcome", outcome)
                    .put("millis", millis).put("loaded", loaded).put("choices", RuntimeLink.choices());
            if (blocked) {
                event.put("blocked", true);
            }
            write(failure == null ? event : event.put("failure", Failures.describe(failure, subject.type)));
        }
    }

    /** A framework is about to run the class's own code in order to find its tests. */
    public static void discovering(Class<?> type) {
        if (Log.isOn()) {
            write(new Json().put("event", "discovering").put("name", type.getName()).putIfKnown("origin", Origins.of(type)));
        }
    }

    public static void discovered() {
        if (Log.isOn()) {
            write(new Json().put("event", "discovered"));
        }
    }

    /** A test runs outside every framework that the agent follows. */
    public static void unseen(Subject test) {
        if (Log.isOn()) {
            write(new Json().put("event", "unseen").put("name", test.name()));
        }
    }

    /** The driver has run all of its steps. */
    public static void done() {
        write(new Json().put("event", "done"));
    }

    /** A warm JVM has finished a plan, and says whether it can take another. */
    public static void rested(String fitness) {
        write(new Json().put("event", "rested").put("fitness", fitness));
    }

    public static void error(String message) {
        if (Log.isOn()) {
            write(new Json().put("event", "error").put("message", message));
        } else {
            Stderr.say(message);
        }
    }

    /** A hook must not throw into the framework, where that would read as a test's failure. */
    public static void hookFailed(Throwable cause) {
        error("the agent cannot follow this test framework: " + Failures.trace(cause));
    }

    private static synchronized void write(Json event) {
        announce();
        Log.write("event\t" + event);
    }

    private static long pid() {
        Class<?> handle = Reflect.find("java.lang.ProcessHandle", null);
        try {
            File self = new File("/proc/self");
            if (self.exists()) {
                return Long.parseLong(self.getCanonicalFile().getName());
            }
            if (handle != null) {
                return (Long) handle.getMethod("pid").invoke(handle.getMethod("current").invoke(null));
            }
            String name = java.lang.management.ManagementFactory.getRuntimeMXBean().getName();
            return Long.parseLong(name.substring(0, name.indexOf('@')));
        } catch (IOException | ReflectiveOperationException | RuntimeException e) {
            throw Stderr.halt("cannot find the ID of this process: " + e);
        }
    }
}
