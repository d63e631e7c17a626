package dev.jriffle.agent.platform;

import dev.jriffle.agent.jvm.Reflect;
import java.net.URI;
import java.nio.file.Paths;
import java.util.List;

/** Names Cucumber's scenarios. Their IDs are line numbers, and their display names depend on the build's settings. */
final class Scenarios {
    private Scenarios() {}

    /** As {@code shop/basket.feature: It opens}. Null unless the descriptor is a scenario. */
    static String nameOf(Object descriptor) {
        Object pickle = descriptor.getClass().getName().startsWith("io.cucumber.") ? Reflect.field(descriptor, "pickle", "pickleEvent") : null;
        Object feature = null;
        for (Object above = descriptor; pickle != null && feature == null && above != null; above = PlatformNode.parentOf(above)) {
            feature = Reflect.field(above, "feature");
        }
        if (feature == null) {
            return null;
        }
        String name = Reflect.text(pickle, "getName");
        // The feature still lists the scenarios that a filter has taken from the tree.
        int rank = 1;
        for (Object other : (List<?>) Reflect.call(feature, "getPickles")) {
            if (name.equals(Reflect.text(other, "getName")) && lineOf(other) < lineOf(pickle)) {
                rank++;
            }
        }
        return (fileOf((URI) Reflect.call(pickle, "getUri")) + ": " + name).trim() + (rank == 1 ? "" : " (" + rank + ")");
    }

    private static int lineOf(Object pickle) {
        return (Integer) Reflect.call(Reflect.call(pickle, "getLocation"), "getLine");
    }

    /** A name must not hold the path of the project. */
    private static String fileOf(URI uri) {
        return Paths.get("").toAbsolutePath().toUri().relativize(uri).getSchemeSpecificPart();
    }
}
