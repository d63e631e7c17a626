package dev.jriffle.agent.rewrite;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.OwnJar;
import java.io.IOException;
import java.security.ProtectionDomain;
import java.util.List;

/** The rules of specs/frameworks, for the few classes of the test frameworks that they name. */
public final class FrameworkHooks implements Edit {
    private volatile List<String> hooked;

    @Override
    public String name() {
        return "frameworks";
    }

    @Override
    public boolean isWantedIn(String className, ClassLoader loader, ProtectionDomain domain) throws IOException {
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
