package dev.jriffle.agent.jvm;

import dev.jriffle.runtime.Choices;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.IdentityHashes;

/** The runtime in the boot jar. On a stock JDK there is none, and these methods do nothing. */
public final class RuntimeLink {
    /** Null on a stock JDK. */
    public static final String ID = attach();

    private RuntimeLink() {}

    private static String attach() {
        Class<?> harness = Reflect.find("dev.jriffle.runtime.Harness", null);
        if (harness == null) {
            return null;
        }
        Modules.openPackageOf(harness);
        return Harness.attach();
    }

    public static long choices() {
        return ID == null ? 0 : Harness.choices();
    }

    public static Object testStarted(String name, String signature, boolean unshuffled, Object parent) {
        return ID == null ? null : Harness.testStarted(name, signature, unshuffled, parent);
    }

    public static void testEnded(Object started) {
        if (ID != null) {
            Harness.testEnded(started);
        }
    }

    /** The hashes of an instance's fields must not depend on which test ran before. */
    public static void instantiating(String name) {
        if (ID != null) {
            Harness.restart("new " + name);
        }
    }

    public static void repeating() {
        if (ID != null) {
            Harness.repeating();
        }
    }

    public static void calling(String method) {
        if (ID != null) {
            Harness.calling(method);
        }
    }

    public static void beginDetour() {
        if (ID != null) {
            IdentityHashes.beginDetour();
        }
    }

    public static void endDetour() {
        if (ID != null) {
            IdentityHashes.endDetour();
        }
    }

    /** Until {@link #resume}, the arrays that this thread gets from the JDK keep their stock order. */
    public static void pause() {
        if (ID != null) {
            Choices.pause();
        }
    }

    public static void resume() {
        if (ID != null) {
            Choices.resume();
        }
    }
}
