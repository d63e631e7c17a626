package dev.jriffle.agent.testng;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Pass;
import dev.jriffle.agent.protocol.Selection;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.runtime.wire.Plan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Narrows TestNG's methods to the selected ones and those that they depend on, without which TestNG refuses to run. */
final class TestNgSelection {
    private static final class Node {
        Object instance;
        Object method;
        Subject subject;
        final List<Node> needs = new ArrayList<>();
        final List<Node> neededBy = new ArrayList<>();
        boolean lacksGroup;
        boolean blocked;
        boolean kept;
        boolean placed;
    }

    private static volatile Plan planWithClassLeftOut;

    private TestNgSelection() {}

    /** From now on, a group without members may be one whose class is in {@code skip}. */
    static void classLeftOut() {
        planWithClassLeftOut = Plan.ofJvm();
    }

    /** @param instances of IMethodInstance */
    static List<Object> narrow(List<?> instances) {
        List<Node> nodes = link(instances);
        // A test may be in `skip` because it hangs, so not even a dependency brings it back.
        Deque<Node> pending = new ArrayDeque<>();
        for (Node node : nodes) {
            if (Selection.skips(node.subject) || planWithClassLeftOut == Plan.ofJvm() && node.lacksGroup) {
                pending.add(node);
            }
        }
        for (Node node = pending.poll(); node != null; node = pending.poll()) {
            if (!node.blocked) {
                node.blocked = true;
                pending.addAll(node.neededBy);
            }
        }
        for (Node node : nodes) {
            if (!node.blocked && Selection.selects(node.subject)) {
                pending.add(node);
            }
        }
        for (Node node = pending.poll(); node != null; node = pending.poll()) {
            if (!node.kept) {
                node.kept = true;
                pending.addAll(node.needs);
            }
        }
        List<Object> kept = new ArrayList<>();
        for (Node node : Pass.current() == null ? nodes : inOrder(nodes, Pass.current())) {
            if (node.kept) {
                kept.add(node.instance);
            }
        }
        return kept;
    }

    /** TestNG 7 lets an interceptor's order outweigh the priorities, so they are kept here. */
    private static List<Node> inOrder(List<Node> nodes, Pass pass) {
        List<Node> placed = new ArrayList<>();
        for (Node node : Pass.sorted(nodes, (Node each) -> pass.placeOf(each.subject))) {
            placeAfterNeeds(node, placed);
        }
        List<Node> byClass = Pass.sorted(placed, node -> pass.placeOf(node.subject.itsClass()));
        return Pass.sorted(byClass, node -> (Integer) Reflect.call(node.method, "getPriority"));
    }

    private static void placeAfterNeeds(Node node, List<Node> placed) {
        if (node.kept && !node.placed) {
            node.placed = true;
            for (Node needed : node.needs) {
                placeAfterNeeds(needed, placed);
            }
            placed.add(node);
        }
    }

    private static List<Node> link(List<?> instances) {
        List<Node> nodes = new ArrayList<>();
        Map<String, List<Node>> byName = new HashMap<>();
        Map<String, List<Node>> byGroup = new HashMap<>();
        for (Object instance : instances) {
            Node node = new Node();
            node.instance = instance;
            node.method = Reflect.call(instance, "getMethod");
            node.subject = TestNgRun.classOf(node.method).test(Reflect.text(node.method, "getMethodName"), "", "");
            nodes.add(node);
            byName.computeIfAbsent(node.subject.className + "." + node.subject.method, name -> new ArrayList<>()).add(node);
            for (String group : (String[]) Reflect.call(node.method, "getGroups")) {
                byGroup.computeIfAbsent(group, name -> new ArrayList<>()).add(node);
            }
        }
        for (Node node : nodes) {
            for (String name : (String[]) Reflect.call(node.method, "getMethodsDependedUpon")) {
                // An inherited method is named after the class that declares it.
                String inherited = node.subject.className + "." + name.substring(name.lastIndexOf('.') + 1);
                need(node, byName, byName.containsKey(name) ? name : byName.containsKey(inherited) ? inherited : name);
            }
            for (String group : (String[]) Reflect.call(node.method, "getGroupsDependedUpon")) {
                node.lacksGroup |= !need(node, byGroup, group);
            }
        }
        return nodes;
    }

    /**
     * Says whether anything has that name.
     *
     * @param name a key, or a regular expression for keys
     */
    private static boolean need(Node node, Map<String, List<Node>> index, String name) {
        List<Node> needed = new ArrayList<>();
        if (index.containsKey(name)) {
            needed.addAll(index.get(name));
        } else {
            try {
                Pattern pattern = Pattern.compile(name.replace("$", "\\$"));
                for (Map.Entry<String, List<Node>> entry : index.entrySet()) {
                    if (pattern.matcher(entry.getKey()).matches()) {
                        needed.addAll(entry.getValue());
                    }
                }
            } catch (PatternSyntaxException e) {
                // TestNG reports it.
            }
        }
        for (Node other : needed) {
            node.needs.add(other);
            other.neededBy.add(node);
        }
        return !needed.isEmpty();
    }
}
