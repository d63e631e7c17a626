package dev.jriffle.agent.rewrite;

import java.io.IOException;
import java.security.ProtectionDomain;

/** Hooks that {@code jriffle __rewrite} can put into a class, and the classes that are to get them. */
public interface Edit {
    /** As the binary knows it. */
    String name();

    /** @param className with slashes */
    boolean isWantedIn(String className, ClassLoader loader, ProtectionDomain domain) throws IOException;

    /** Whether the result follows from the class alone, so that it can be kept for other JVMs. */
    default boolean isCacheable() {
        return false;
    }

    /** Takes what the binary has to say about a class, before that is defined. */
    default void noted(String note) {}
}
