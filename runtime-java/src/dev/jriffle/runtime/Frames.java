package dev.jriffle.runtime;

import dev.jriffle.runtime.wire.Line;
import java.util.ArrayList;
import java.util.List;

/** Tells the JDK's stack frames from the program's. */
public final class Frames {
    private static final boolean HAS_MODULES = !System.getProperty("java.specification.version").startsWith("1.");
    private static final String[] FRAMEWORKS = {
        "org.junit.", "junit.", "org.testng.", "org.spockframework.", "io.cucumber.", "org.gradle.", "worker.org.gradle.",
        "org.apache.maven.surefire.", "com.intellij.rt.", "org.jacoco.", "dev.jriffle.conductor.",
    };
    /** They read clocks and keep weak caches for their own ends, all the time. */
    private static final String[] PLUMBING = {
        "org.mockito.", "net.bytebuddy.", "org.assertj.", "org.awaitility.", "ch.qos.logback.", "org.apache.log", "org.slf4j.", "org.jboss.logging.",
        "org.apache.commons.logging.", "com.zaxxer.hikari.", "org.h2.", "org.hsqldb.", "org.postgresql.", "com.mysql.", "org.mariadb.", "io.netty.",
        "org.apache.catalina.", "org.apache.tomcat.", "org.apache.coyote.", "org.eclipse.jetty.", "org.testcontainers.", "org.codehaus.groovy.",
        "org.springframework.web.", "org.springframework.context.", "org.springframework.mock.", "org.springframework.test.",
    };

    private Frames() {}

    /** This thread's stack, taken as jriffle's own work. It begins with frames of the runtime. */
    public static StackTraceElement[] here() {
        Harness.enter();
        try {
            return new Throwable().getStackTrace();
        } finally {
            Harness.leave();
        }
    }

    /** Whether it belongs to what runs the tests: a test framework, a build tool or a coverage tool. */
    public static boolean isFramework(StackTraceElement frame) {
        return isIn(FRAMEWORKS, frame);
    }

    public static boolean isFramework(String className) {
        return startsWithAny(className, FRAMEWORKS);
    }

    /** Whether it is a framework, or a library that mocks, logs, serves or stores. */
    public static boolean isPlumbing(String className) {
        return isFramework(className) || startsWithAny(className, PLUMBING);
    }

    /** The index of the first frame outside the JDK. It is -1 if that is plumbing, or if a frame above it is none of the {@code conduits}, which only work for their caller. */
    public static int programsCall(StackTraceElement[] stack, String[] conduits) {
        int at = 0;
        for (; at < stack.length && isJdk(stack[at]); at++) {
            String name = stack[at].getClassName();
            boolean isOurs = name.startsWith("dev.jriffle.runtime.") || name.startsWith("java.lang.Jriffle");
            if (!isOurs && (!isIn(conduits, stack[at]) || stack[at].getMethodName().equals("<clinit>"))) {
                return -1;
            }
        }
        return at == stack.length || isPlumbing(stack[at].getClassName()) ? -1 : at;
    }

    /** A hash of the program's frames from {@code site} down to the framework. Those of reflection change as a method is called more often. */
    public static long hashOf(StackTraceElement[] stack, int site) {
        long hash = 0;
        for (int at = site; at < stack.length && !isFramework(stack[at]); at++) {
            hash = isJdk(stack[at]) ? hash : Mix.of(Mix.of(hash, stack[at].getClassName()), stack[at].getLineNumber());
        }
        return hash;
    }

    public static boolean isIn(String[] classPrefixes, StackTraceElement frame) {
        return startsWithAny(frame.getClassName(), classPrefixes);
    }

    public static boolean startsWithAny(String name, String[] prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    public static boolean isInInitializer(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (frame.getMethodName().equals("<clinit>")) {
                return true;
            }
        }
        return false;
    }

    /** Returns null when the JDK acts on its own. */
    public static StackTraceElement firstOutsideJdk(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (!isJdk(frame)) {
                return frame;
            }
        }
        return null;
    }

    /** The JDK's method that is making a choice. */
    public static StackTraceElement chooser(StackTraceElement[] stack) {
        int depth = 0;
        while (depth < stack.length - 1 && isRuntime(stack[depth])) {
            depth++;
        }
        return stack[depth];
    }

    private static boolean isRuntime(StackTraceElement frame) {
        String name = frame.getClassName();
        return name.startsWith("dev.jriffle.runtime.") || name.startsWith("java.lang.Jriffle") && !frame.getMethodName().equals("sleep")
                || name.contains(".Shuffled") && (name.startsWith("java.") || name.startsWith("com.sun.org.apache."));
    }

    /** The site of an atom. */
    public static String siteOf(StackTraceElement[] stack) {
        StackTraceElement site = firstOutsideJdk(stack);
        return site == null ? "JDK" : print(site);
    }

    /** The stack without the runtime's own frames. */
    public static String[] describe(StackTraceElement[] stack) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            if (!isRuntime(frame)) {
                frames.add(print(frame));
            }
        }
        return frames.toArray(new String[0]);
    }

    /** The same on every JDK, and free of what separates entries and the parts of an atom. */
    public static String print(StackTraceElement frame) {
        String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
        String line = frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber();
        String printed = frame.getClassName() + "." + frame.getMethodName() + "(" + file + line + ")";
        return Line.plain(printed).replace('#', '_').replace(';', '_');
    }

    public static boolean isSurelyJdk(String name) {
        return name.startsWith("java.") || name.startsWith("dev.jriffle.runtime.") || name.startsWith("jdk.") || name.startsWith("sun.")
                || name.startsWith("com.sun.proxy.") || name.startsWith("dev.jriffle.agent.") || !HAS_MODULES && hasSharedPrefix(name);
    }

    /** Libraries use these prefixes as well as the JDK. */
    public static boolean hasSharedPrefix(String name) {
        return name.startsWith("javax.") || name.startsWith("com.sun.") || name.startsWith("com.azul.");
    }

    public static boolean isJdk(StackTraceElement frame) {
        String name = frame.getClassName();
        if (isSurelyJdk(name)) {
            return true;
        }
        if (!hasSharedPrefix(name)) {
            return false;
        }
        // A frame of the JDK's prints its module first.
        String printed = frame.toString();
        return printed.startsWith("java.") || printed.startsWith("jdk.");
    }
}
