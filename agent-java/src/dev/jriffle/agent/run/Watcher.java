package dev.jriffle.agent.run;

import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.rewrite.Edit;
import dev.jriffle.runtime.wire.Settings;
import java.util.List;

/** The part of a kind that lives in the agent, and so works on a stock JDK. */
public interface Watcher {
    /** As the plan and the log spell it. */
    String name();

    /** Runs before any main method, if the plan has an ID of this kind. Says whether there is anything to watch. */
    boolean start(Settings settings);

    /** In a warm JVM, the plan is over. The next one loads the project's classes anew, and may start another of these. */
    default void stop() {}

    /** What it needs in the program's classes. */
    List<Edit> edits();

    /** A test or a class begins. Returns what to do at its end, or null. */
    Runnable opened(Subject subject);
}
