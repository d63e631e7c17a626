package dev.jriffle.agent.platform;

import dev.jriffle.agent.junit4.Descriptions;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Pass;
import dev.jriffle.agent.protocol.Subject;
import java.util.Collection;
import java.util.function.Predicate;

/** The filter through which the launcher leaves out the tests that are not selected. */
final class PlatformSelection {
    private PlatformSelection() {}

    static Object filter(ClassLoader loader) {
        Class<?> result = Reflect.type("org.junit.platform.engine.FilterResult", loader);
        return new Reflect.Listener() {
            @Override
            protected Object on(String method, Object[] arguments) {
                if (method.equals("toPredicate")) {
                    return (Predicate<Object>) PlatformSelection::keeps;
                }
                return Reflect.callStatic(result, keeps(arguments[0]) ? "included" : "excluded", "jriffle's selection");
            }
        }.as(loader, "org.junit.platform.launcher.PostDiscoveryFilter");
    }

    /** The launcher removes only leaves, and then prunes what that leaves empty. */
    private static boolean keeps(Object descriptor) {
        try {
            if (isInSuiteDiscovery(descriptor) || PlatformNode.isLeftToTestNg(descriptor)) {
                return true;
            }
            if (PlatformNode.childrenOf(descriptor).isEmpty()) {
                return hasSelected(descriptor, PlatformNode.of(descriptor));
            }
            // An empty suite is not pruned, and fails for having no tests.
            if (PlatformNode.isSuite(descriptor) && !hasSelected(descriptor, PlatformNode.of(descriptor))) {
                Reflect.call(descriptor, "removeFromHierarchy");
                return false;
            }
            return true;
        } catch (Throwable e) {
            Events.hookFailed(e);
            return true;
        }
    }

    /** A suite finds its members before they hang below it, when they have no name yet. The outer discovery sees them again. */
    private static boolean isInSuiteDiscovery(Object descriptor) {
        Object parent = PlatformNode.parentOf(descriptor);
        return parent == null ? PlatformNode.segmentsOf(descriptor).size() > 1 : isInSuiteDiscovery(parent);
    }

    private static boolean hasSelected(Object descriptor, PlatformNode node) {
        Collection<?> children = PlatformNode.childrenOf(descriptor);
        if (!children.isEmpty()) {
            return children.stream().anyMatch(child -> hasSelected(child, node.child(child)));
        }
        Subject subject = node.subject;
        if (subject != null && subject.method != null && Pass.current() != null) {
            Selectors.discovered(descriptor, subject);
        }
        if (subject == null || !Descriptions.isSelected(subject)) {
            return subject == null;
        }
        PlatformDriver.found(descriptor, subject);
        return true;
    }
}
