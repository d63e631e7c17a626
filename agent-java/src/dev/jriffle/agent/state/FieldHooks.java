package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.OwnCode;
import dev.jriffle.agent.rewrite.Edit;
import java.security.ProtectionDomain;

/** The hooks of {@link Tracker}, for the program's classes. */
final class FieldHooks implements Edit {
    /** What runs the tests, and what generates code for them. */
    private static final String[] LEFT_ALONE = {
        "org/junit/", "junit/", "org/testng/", "org/opentest4j/", "org/jacoco/", "net/bytebuddy/", "org/objectweb/asm/",
    };

    private final OwnCode own;
    private final boolean libraries;

    FieldHooks(OwnCode own, boolean libraries) {
        this.own = own;
        this.libraries = libraries;
    }

    @Override
    public String name() {
        return "static-fields";
    }

    /** The hooks pass the fields by number, in the order of these notes. */
    @Override
    public void noted(String field) {
        Tracker.number(field);
    }

    @Override
    public boolean isWantedIn(String name, ClassLoader loader, ProtectionDomain domain) {
        return own.holds(name, loader, domain) || libraries && OwnCode.origin(loader, domain) != null && !isLeftAlone(name);
    }

    private static boolean isLeftAlone(String name) {
        for (String prefix : LEFT_ALONE) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
