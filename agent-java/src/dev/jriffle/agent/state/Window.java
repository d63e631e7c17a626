package dev.jriffle.agent.state;

import dev.jriffle.runtime.wire.Settings;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The state that one test method or class uses between its start and its end. */
final class Window {
    final String scope;

    /** The names of the roots to put back at the end. */
    private final Set<String> undone;
    private final Map<String, Visit> visits = new ConcurrentHashMap<>();
    private final Map<String, TableUse> tables = new ConcurrentHashMap<>();
    private final Map<String, OpenMock> mocks = new ConcurrentHashMap<>();
    /** Null until the JDK's state is watched. */
    private volatile Properties properties;

    Window(String scope, Set<String> undone) {
        this.scope = scope;
        this.undone = undone;
    }

    boolean watchesJdk() {
        return properties != null;
    }

    /** No hook sees the JDK read its own state, so all of that is visited at once. */
    void watchJdk(Collection<Root> ofJdk) {
        properties = JdkRoots.properties();
        ofJdk.forEach(this::visit);
        for (String name : undone) {
            if (name.startsWith(JdkRoots.PROPERTY)) {
                visit(JdkRoots.property(name.substring(JdkRoots.PROPERTY.length()), System::getProperties));
            }
        }
    }

    private void visit(Root root) {
        visit(root, Visit.How.READ);
    }

    /** It holds no lock while it reads the program's objects, which have locks of their own. */
    Visit visit(Root root, Visit.How first) {
        if (!visits.containsKey(root.name)) {
            visits.putIfAbsent(root.name, new Visit(root, first, undone.contains(root.name)));
        }
        return visits.get(root.name);
    }

    TableUse table(String name) {
        return tables.computeIfAbsent(name, it -> new TableUse(name, undone.contains(name)));
    }

    /** A class has one such mock at a time, so the latest is the only one that can be open. */
    void mocked(String name, Object mock) {
        mocks.put(name, new OpenMock(mock, undone.contains(name)));
    }

    /** The program is about to call a method that may change the JDK's state, or a file. */
    void lookAtJdk() {
        for (String name : undone) {
            Visit visit = visits.get(name);
            if (visit != null && visit.isOfJdk() && visit.isWatched()) {
                visit.look(new Visit.Access(Visit.How.WRITTEN));
            }
        }
    }

    /** Logs each use. */
    void close(Settings settings) {
        Properties now = watchesJdk() ? JdkRoots.properties() : null;
        if (now != null && !now.equals(properties)) {
            Set<String> keys = new TreeSet<>(now.stringPropertyNames());
            keys.addAll(properties.stringPropertyNames());
            Properties[] shown = {properties};
            keys.forEach(key -> visit(JdkRoots.property(key, () -> shown[0])));
            shown[0] = now;
        }
        for (Map<String, ? extends Use> uses : Arrays.asList(visits, tables, mocks)) {
            uses.values().forEach(use -> use.end(settings, scope));
        }
    }
}
