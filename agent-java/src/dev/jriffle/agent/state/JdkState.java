package dev.jriffle.agent.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.TimeZone;

/** All the state that the JDK holds for a program, as it was at one moment. */
public final class JdkState {
    private final Properties properties = JdkRoots.properties();
    private final List<Snapshot> snapshots = new ArrayList<>();

    public JdkState() {
        for (Root root : JdkRoots.defaults()) {
            snapshots.add(new Snapshot(root, true));
        }
    }

    /** The zone is then undecided, as in a new JVM, where the first look at it reads a property. */
    public void restore() {
        System.setProperties((Properties) properties.clone());
        snapshots.forEach(Snapshot::restore);
        TimeZone.setDefault(null);
    }
}
