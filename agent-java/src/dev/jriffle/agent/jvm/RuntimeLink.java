package dev.jriffle.agent.jvm;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.boot.Boot;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;

/** The runtime in the boot jar. On a stock JDK there is none, and these methods do nothing. */
public final class RuntimeLink {
    public static final boolean EXISTS = attach();

    private RuntimeLink() {}

    private static boolean attach() {
        Class<?> harness = Reflect.find("dev.jriffle.runtime.Harness", null);
        if (harness != null) {
            Modules.openPackageOf(harness);
            Harness.attach();
        }
        return harness != null;
    }

    /** This JVM is a warm one, and has loaded no library yet. */
    public static void prepareForPlans() {
        if (EXISTS) {
            Modules.openPackageOf(Reflect.find("dev.jriffle.runtime.boot.Boot", null));
            Boot.editClasses();
        }
    }

    public static void startPlan() {
        if (EXISTS) {
            Boot.restart();
        }
    }

    public static void stopPlan() {
        if (EXISTS) {
            Harness.stop();
        }
    }

    /** The class file with the edits that the runtime makes in each class that a loader defines. */
    public static byte[] edited(byte[] classFile, ProtectionDomain domain) {
        byte[] edited = EXISTS && ClassEdits.exist() ? ClassEdits.edited(ByteBuffer.wrap(classFile), domain) : null;
        return edited == null ? classFile : edited;
    }

    public static long choices() {
        return EXISTS ? Harness.choices() : 0;
    }

    public static Object testStarted(String name, String signature, boolean unshuffled, boolean pooled, Object parent) {
        return EXISTS ? Harness.testStarted(name, signature, unshuffled, pooled, parent) : null;
    }

    public static void testEnded(Object started) {
        if (started != null) {
            Harness.testEnded(started);
        }
    }

    /** What an instance's fields draw must not depend on which test ran before. */
    public static void instantiating(String name) {
        if (EXISTS) {
            Harness.instantiating(name);
        }
    }

    public static void repeating() {
        if (EXISTS) {
            Harness.repeating();
        }
    }

    public static void calling(String method) {
        if (EXISTS) {
            Harness.calling(method);
        }
    }

    /** Until {@link #leave}, this thread does the agent's own work. */
    public static void enter() {
        if (EXISTS) {
            Harness.enter();
        }
    }

    public static void leave() {
        if (EXISTS) {
            Harness.leave();
        }
    }

    /** Until {@link #resume}, the arrays that this thread gets from the JDK keep their stock order. */
    public static void pause() {
        if (EXISTS) {
            ThreadState.current().pauses++;
        }
    }

    public static void resume() {
        if (EXISTS) {
            ThreadState.current().pauses--;
        }
    }
}
