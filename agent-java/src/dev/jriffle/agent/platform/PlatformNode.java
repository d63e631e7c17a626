package dev.jriffle.agent.platform;

import dev.jriffle.agent.junit4.Descriptions;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Subject;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** What one descriptor of the JUnit Platform's tree stands for. */
public final class PlatformNode {
    public static final String FRAMEWORK = "platform";

    private static final String SOURCES = "org.junit.platform.engine.support.descriptor.";

    /** The test or class that this is or lies in. Null outside any class. */
    final Subject subject;
    /** Whether the subject begins here. If not, the node only groups others. */
    final boolean begins;
    /** The numbers of the invocations of a class template that lie above. */
    private final String invocation;
    /** For tests that are no methods: the IDs of the groups since the class or the engine. */
    private final String path;
    /** The row of the case that this is or lies in. Empty outside any case, and null in one that has no row. */
    private final String row;

    private PlatformNode(Subject subject, boolean begins, String invocation, String path, String row) {
        this.subject = subject;
        this.begins = begins;
        this.invocation = invocation;
        this.path = path;
        this.row = row;
    }

    /** Null for an engine. */
    static Object parentOf(Object descriptor) {
        return ((Optional<?>) Reflect.call(descriptor, "getParent")).orElse(null);
    }

    static boolean isTest(Object descriptor) {
        return (Boolean) Reflect.call(descriptor, "isTest");
    }

    static Collection<?> childrenOf(Object descriptor) {
        return (Collection<?>) Reflect.call(descriptor, "getChildren");
    }

    static List<?> segmentsOf(Object descriptor) {
        return (List<?>) Reflect.call(Reflect.call(descriptor, "getUniqueId"), "getSegments");
    }

    static List<String> tagsOf(Object descriptor) {
        List<String> tags = new ArrayList<>();
        for (Object tag : (Collection<?>) Reflect.call(descriptor, "getTags")) {
            tags.add(Reflect.text(tag, "getName"));
        }
        return tags;
    }

    static boolean isSuite(Object descriptor) {
        return Reflect.isA(descriptor, "org.junit.platform.suite.engine.SuiteTestDescriptor");
    }

    /** The TestNG engine only starts TestNG, whose own hooks know which tests depend on which. */
    static boolean isLeftToTestNg(Object descriptor) {
        return Reflect.text(segmentsOf(descriptor).get(0), "getValue").equals("testng");
    }

    /** Null unless the descriptor is that of a Jupiter method. */
    static Method methodOf(Object descriptor) {
        boolean isMethod = Reflect.isA(descriptor, "org.junit.jupiter.engine.descriptor.MethodBasedTestDescriptor");
        return isMethod ? (Method) Reflect.call(descriptor, "getTestMethod") : null;
    }

    static PlatformNode of(Object descriptor) {
        Object parent = parentOf(descriptor);
        return parent == null ? new PlatformNode(null, false, "", "", "") : of(parent).child(descriptor);
    }

    PlatformNode child(Object descriptor) {
        if (descriptor.getClass().getName().startsWith("org.junit.vintage.") && !Reflect.isA(descriptor, SOURCES + "EngineDescriptor")) {
            return vintage(descriptor);
        }
        List<?> segments = segmentsOf(descriptor);
        String id = Reflect.text(segments.get(segments.size() - 1), "getValue");
        String display = Reflect.text(descriptor, "getDisplayName");
        String number = "[" + (id.startsWith("#") ? id.substring(1) : id).replace('\n', ' ').replace('\r', ' ') + "]";
        // A dynamic test may claim any source, so below a method only the IDs count.
        if (subject != null && subject.method != null) {
            String caseRow = PlatformRows.of(descriptor, display, row);
            Subject test = subject.test(subject.method, subject.invocation + number, display).withRow(caseRow);
            return new PlatformNode(test, isTest(descriptor), "", "", caseRow);
        }
        if (id.startsWith("#")) {
            return new PlatformNode(subject, false, invocation + number, path, PlatformRows.of(descriptor, display, row));
        }
        Object source = ((Optional<?>) Reflect.call(descriptor, "getSource")).orElse(null);
        if (Reflect.isA(source, SOURCES + "MethodSource")) {
            Subject owner = subject != null ? subject : classOf(source);
            Subject test = owner.test(Reflect.text(source, "getMethodName"), invocation, display);
            return new PlatformNode(test.declaredBy(methodOf(descriptor)).withRow(row), true, "", "", row);
        }
        if (Reflect.isA(source, SOURCES + "ClassSource") && !isTest(descriptor)
                && (subject == null || !subject.className.equals(Reflect.text(source, "getClassName")))) {
            return new PlatformNode(classOf(source), true, invocation, "", row);
        }
        if (!isTest(descriptor)) {
            return new PlatformNode(subject, false, invocation, path + id + "/", row);
        }
        Subject owner = subject != null ? subject : Subject.ofClass(FRAMEWORK, null, Reflect.text(segments.get(0), "getValue"), null);
        String scenario = Scenarios.nameOf(descriptor);
        return new PlatformNode(owner.test(scenario != null ? scenario : path + id, invocation, display).withRow(row), true, "", "", row);
    }

    /** The IDs of vintage tests hold their display names, so these are named as under JUnit 4. */
    private PlatformNode vintage(Object descriptor) {
        Object description = Reflect.call(descriptor, "getDescription");
        if (descriptor.getClass().getName().endsWith(".RunnerTestDescriptor")) {
            Object source = ((Optional<?>) Reflect.call(descriptor, "getSource")).orElse(null);
            if (Reflect.isA(source, SOURCES + "ClassSource")) {
                return new PlatformNode(classOf(source), true, "", "", "");
            }
        }
        Subject named = Descriptions.subject(description, FRAMEWORK, subject == null ? null : subject.root);
        boolean isNew = named.method != null || named.type != null && (subject == null || !subject.className.equals(named.className));
        return new PlatformNode(isNew ? named : subject, isNew, "", "", "");
    }

    private Subject classOf(Object source) {
        String name = Reflect.text(source, "getClassName");
        Class<?> type;
        try {
            type = (Class<?>) Reflect.call(source, "getJavaClass");
        } catch (RuntimeException e) {
            // Old versions have no such method, and a source may name a class that does not exist.
            type = Reflect.find(name, Thread.currentThread().getContextClassLoader());
        }
        return Subject.ofClass(FRAMEWORK, subject == null ? null : subject.root, name, type);
    }
}
