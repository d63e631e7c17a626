package dev.jriffle.agent.rewrite;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.OwnJar;
import java.io.IOException;
import java.security.ProtectionDomain;
import java.util.List;

/** The rules of specs/frameworks, for the few classes of the test frameworks that they name. */
public final class FrameworkHooks implements Edit {
    /** Threads that race may lose a few. */
    private static int offered;

    private volatile List<String> hooked;

    /** How many classes have been loaded since the agent started. This edit is in every JVM, and is offered each. */
    public static int classesLoaded() {
        return offered;
    }

    @Override
    public String name() {
        return "frameworks";
    }

    @Override
    public boolean isWantedIn(String className, ClassLoader loader, ProtectionDomain domain) throws IOException {
        offered++;
        if (!className.startsWith("org/junit/") && !className.startsWith("org/testng/") && !className.startsWith("junit/")) {
            return false;
        }
        if (hooked == null) {
            hooked = Bytes.lines(OwnJar.hookedClasses());
        }
        return hooked.contains(className);
    }

    @Override
    public boolean isCacheable() {
        return true;
    }
}
