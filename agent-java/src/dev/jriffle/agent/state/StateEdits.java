package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.OwnCode;
import dev.jriffle.agent.rewrite.Edit;
import java.security.ProtectionDomain;

/** The hooks of {@link Tracker} for state that no static field shows. */
final class StateEdits {
    private StateEdits() {}

    /** At a test's uses of its own fields, and where it opens a mock. */
    static Edit inTests(OwnCode own) {
        return new Edit() {
            @Override
            public String name() {
                return "test-state";
            }

            @Override
            public boolean isWantedIn(String name, ClassLoader loader, ProtectionDomain domain) {
                return own.holds(name, loader, domain);
            }
        };
    }

    /** Where a driver or a pool is given a statement. */
    static Edit inDrivers() {
        return new Edit() {
            @Override
            public String name() {
                return "statements";
            }

            @Override
            public boolean isWantedIn(String name, ClassLoader loader, ProtectionDomain domain) {
                return (name.contains("Connection") || name.contains("Statement")) && OwnCode.origin(loader, domain) != null;
            }
        };
    }
}
