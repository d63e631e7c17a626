package dev.jriffle.agent.platform;

import dev.jriffle.agent.junit4.Descriptions;
import dev.jriffle.agent.jvm.ClassPath;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.RuntimeLink;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Failures;
import dev.jriffle.agent.protocol.Pass;
import dev.jriffle.agent.protocol.Selection;
import dev.jriffle.agent.run.Running;
import dev.jriffle.agent.run.TopRun;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The hooks of specs/frameworks/platform.toml. */
public final class PlatformHooks {
    /** The reason that the engines give for the tests after a run has been stopped. */
    private static final String CANCELLED = "Execution cancelled";

    /** The descriptors of the top run that have started, by their unique IDs. */
    private static final Map<Object, Open> OPEN = new ConcurrentHashMap<>();

    private static final class Open {
        final PlatformNode node;
        /** The node's own if it begins a subject, and otherwise that of the nearest one above. May be null. */
        final Running running;

        Open(PlatformNode node, Running running) {
            this.node = node;
            this.running = running;
        }
    }

    private PlatformHooks() {}

    public static Object withSelection(Object filters, Object request) {
        try {
            if (TopRun.isActive()) {
                return filters;
            }
            Events.announce();
            if (!Selection.restricts()) {
                return filters;
            }
            List<Object> all = new ArrayList<>((Collection<?>) filters);
            all.add(PlatformSelection.filter(request.getClass().getClassLoader()));
            return all;
        } catch (Throwable e) {
            Events.hookFailed(e);
            return filters;
        }
    }

    public static void instantiating(Object descriptor) {
        try {
            Open parent = openParent(descriptor);
            if (parent != null && RuntimeLink.EXISTS) {
                RuntimeLink.instantiating(parent.node.child(descriptor).subject.signature());
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    public static void started(Object adapter, Object descriptor) {
        try {
            if (PlatformNode.parentOf(descriptor) == null) {
                if (!TopRun.isActive() && !PlatformNode.isLeftToTestNg(descriptor) && TopRun.enter(adapter)) {
                    ClassPath.frameworkIs(adapter);
                    PlatformDriver.postpone(descriptor, PlatformNode.of(descriptor));
                    start(descriptor);
                }
            } else if (TopRun.isOwnedBy(adapter)) {
                start(descriptor);
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    private static void start(Object descriptor) {
        Object id = idOf(descriptor);
        Open parent = openParent(descriptor);
        if (descriptor.getClass().getName().endsWith(".RunnerTestDescriptor")) {
            Descriptions.number(Reflect.call(descriptor, "getDescription"));
        }
        PlatformNode node = parent == null ? PlatformNode.of(descriptor) : parent.node.child(descriptor);
        Running around = parent == null ? null : parent.running;
        if (Pass.current() != null) {
            PlatformOrder.arrange(descriptor, node, Pass.current());
        } else if (!RuntimeLink.EXISTS) {
            PlatformOrder.note(descriptor, node);
        }
        Running running = node.begins ? Running.start(node.subject.withTags(PlatformNode.tagsOf(descriptor)), around, !PlatformNode.isTest(descriptor)) : around;
        OPEN.put(id, new Open(node, running));
    }

    public static void skipped(Object adapter, Object descriptor, String reason) {
        try {
            if (TopRun.isOwnedBy(adapter)) {
                Open parent = openParent(descriptor);
                PlatformNode node = parent == null ? PlatformNode.of(descriptor) : parent.node.child(descriptor);
                if (node.begins) {
                    Running running = Running.start(node.subject, parent == null ? null : parent.running, false);
                    running.skip(CANCELLED.equals(reason));
                    running.end();
                }
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    public static void finished(Object adapter, Object descriptor, Object result) {
        try {
            Open open = TopRun.isOwnedBy(adapter) ? OPEN.remove(idOf(descriptor)) : null;
            if (open != null) {
                finish(open, result);
                if (PlatformNode.parentOf(descriptor) == null) {
                    OPEN.clear();
                    Descriptions.forgetCases();
                    TopRun.leave();
                }
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
    }

    private static void finish(Open open, Object result) {
        String status = Reflect.call(result, "getStatus").toString();
        Throwable failure = (Throwable) ((Optional<?>) Reflect.call(result, "getThrowable")).orElse(null);
        if (status.equals("FAILED")) {
            if (open.running != null) {
                open.running.fail(failure);
            } else if (!Running.any()) {
                // With a test left open, the missing end already says whose fault it was.
                Events.error("a test engine failed: " + (failure == null ? "it gave no reason" : Failures.trace(failure)));
            }
        }
        if (open.node.begins) {
            if (status.equals("ABORTED")) {
                // The TestNG engine also aborts a test whose dependency or configuration failed.
                open.running.skip(!Failures.isAssumption(failure));
            }
            open.running.end();
        }
    }

    private static Open openParent(Object descriptor) {
        Object parent = PlatformNode.parentOf(descriptor);
        return parent == null ? null : OPEN.get(idOf(parent));
    }

    private static Object idOf(Object descriptor) {
        return Reflect.call(descriptor, "getUniqueId");
    }
}
