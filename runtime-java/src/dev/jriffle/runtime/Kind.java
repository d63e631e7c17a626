package dev.jriffle.runtime;

import dev.jriffle.runtime.wire.Settings;

/**
 * One hidden input. Its hooks are static methods that its file in {@code specs/} names. The JDK calls those before the VM
 * is up, so they must be inert until {@link #start}, and their classes must have no static initializer.
 *
 * <p>Only a kind that is on gets the calls after {@link #start}.
 */
public interface Kind {
    /** As the plan and the log spell it. */
    String name();

    /**
     * The JDK has started. Says whether this kind is on.
     *
     * @throws IllegalArgumentException from {@link dev.jriffle.runtime.wire.Atom#malformed}, which ends the JVM
     */
    boolean start(Settings settings);

    /** Declares its {@link ClassEdits}. A warm JVM asks every kind at once, since its libraries are loaded only once. */
    default void editClasses() {}

    /** In a warm JVM, the plan is over. The hooks must be inert again, and ready for another {@link #start}. */
    default void stop() {}

    /** Agents have started too, and no class of the program has been loaded. It may throw as {@link #start} does. */
    default void programStarting() {}

    /** The agent follows tests from now on. */
    default void attached() {}

    /** Runs on the parent. */
    default void threadStarting(Thread child, ThreadState state) {}

    /** Runs on the scope's own thread. */
    default void scopeStarted(Scope scope) {}

    default void scopeEnded(Scope scope) {}

    /** A framework is about to build an instance for this test or class. */
    default void instantiating(String name) {}

    /** A framework is about to call a test method, a set-up or a tear-down. */
    default void calling(String method) {}

    /** The driver begins to run tests that it has run before. */
    default void repeating() {}

    /** This thread begins work of jriffle's own, which must leave no trace. These calls nest. */
    default void entered() {}

    default void left() {}

    /**
     * The answer to a read of the clock, once some kind has called {@link Clocks#follow}.
     *
     * @param source {@code System.nanoTime}, {@code System.currentTimeMillis} or {@code Clock.millis}
     */
    default long clockRead(String source, long live) {
        return live;
    }
}
