package dev.jriffle.agent.platform;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Pass;
import dev.jriffle.agent.run.DeclaredOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Puts the children of a descriptor that has started in the order of a pass, before its engine reads them. */
final class PlatformOrder {
    private PlatformOrder() {}

    static void arrange(Object descriptor, PlatformNode node, Pass pass) {
        if (PlatformNode.childrenOf(descriptor).size() < 2 || isDeclared(descriptor, node)) {
            return;
        }
        Collection<Object> children = modifiableChildren(descriptor);
        List<Object> sorted = Pass.sorted(children, child -> placeOf(child, node.child(child), pass));
        children.clear();
        children.addAll(sorted);
    }

    /** Tells the stock run's events of a class whose order the configuration fixes. */
    static void note(Object descriptor, PlatformNode node) {
        if (node.begins && node.subject.method == null && hasDefaultOrderer(descriptor, "junit.jupiter.testmethod.order.default")) {
            DeclaredOrder.note(node.subject);
        }
    }

    private static boolean isDeclared(Object descriptor, PlatformNode node) {
        Object parent = PlatformNode.parentOf(descriptor);
        // The members of a suite hang below one descriptor for each engine.
        if (PlatformNode.isSuite(parent) || node.begins && DeclaredOrder.isOn(node.subject.type)) {
            return true;
        }
        return hasDefaultOrderer(descriptor, parent == null ? "junit.jupiter.testclass.order.default" : "junit.jupiter.testmethod.order.default");
    }

    private static boolean hasDefaultOrderer(Object descriptor, String key) {
        Object jupiter = descriptor.getClass().getName().startsWith("org.junit.jupiter.") ? Reflect.field(descriptor, "configuration") : null;
        Optional<?> orderer = jupiter == null ? Optional.empty() : (Optional<?>) Reflect.call(jupiter, "getRawConfigurationParameter", key);
        return orderer.isPresent() && DeclaredOrder.isFixedBy((String) orderer.get());
    }

    /** The descriptor's own methods would tell a vintage runner to drop the tests. */
    @SuppressWarnings("unchecked")
    static Collection<Object> modifiableChildren(Object descriptor) {
        boolean isKnown = Reflect.isA(descriptor, "org.junit.platform.engine.support.descriptor.AbstractTestDescriptor");
        return isKnown ? (Collection<Object>) Reflect.field(descriptor, "children") : new ArrayList<>();
    }

    private static int placeOf(Object descriptor, PlatformNode node, Pass pass) {
        Collection<?> children = PlatformNode.childrenOf(descriptor);
        int place = children.isEmpty() && node.subject != null ? pass.placeOf(node.subject) : Pass.LAST;
        for (Object child : children) {
            place = Math.min(place, placeOf(child, node.child(child), pass));
        }
        return place;
    }
}
