package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.OwnCode;
import dev.jriffle.agent.rewrite.Edit;
import java.security.ProtectionDomain;

/** The hooks of {@link Tracker}, for the program's classes. */
final class FieldHooks implements Edit {
    /** What runs the tests or generates code for them, and what only holds state that has a better name: a bean or a table. */
    private static final String[] LEFT_ALONE = {
        "org/junit/", "junit/", "org/testng/", "org/opentest4j/", "org/jacoco/", "net/bytebuddy/", "org/objectweb/asm/",
        "org/springframework/test/", "org/h2/", "org/hsqldb/", "org/apache/derby/",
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
