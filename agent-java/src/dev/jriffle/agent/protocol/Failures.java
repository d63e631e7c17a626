package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.Hierarchy;
import dev.jriffle.agent.jvm.Reflect;
import java.util.ArrayList;
import java.util.List;

/** Describes what a test threw. Its methods are the test's own code, and may throw in turn. */
public final class Failures {
    private static final int MESSAGE_BYTES = 4096;
    private static final int TRACE_BYTES = 16384;
    private static final int MAX_CAUSES = 16;
    private static final String UNINITIALIZED = "Could not initialize class ";

    private Failures() {}

    /** @param type the test's class, or null */
    static Json describe(Throwable failure, Class<?> type) {
        // It wraps what a static initializer threw, and says nothing itself.
        boolean wraps = failure instanceof ExceptionInInitializerError && failure.getCause() != null;
        return new Json().put("exception", failure.getClass().getName())
                .put("message", wraps ? capped(headline(failure.getCause()), MESSAGE_BYTES) : message(failure))
                .put("place", place(failure, type)).put("trace", trace(failure));
    }

    /** Whether the class itself, or a superclass, failed to initialize. */
    public static boolean isFromInitializer(Throwable failure, Class<?> type) {
        List<String> hierarchy = hierarchy(type);
        for (Throwable cause : causes(failure)) {
            String message = cause instanceof NoClassDefFoundError ? message(cause) : "";
            if (message.startsWith(UNINITIALIZED) && hierarchy.contains(message.substring(UNINITIALIZED.length()))) {
                return true;
            }
            for (StackTraceElement frame : frames(cause)) {
                // An initializer that succeeded may have made the exception, for a test to throw.
                if (frame.getMethodName().equals("<clinit>") && hierarchy.contains(frame.getClassName())) {
                    return !isInitialized(type);
                }
            }
        }
        return false;
    }

    /** Whether a test, or its set-up, asked to be skipped. False for null. */
    public static boolean isAssumption(Throwable thrown) {
        for (Throwable cause : causes(thrown)) {
            if (Reflect.isA(cause, "org.opentest4j.TestAbortedException") || Reflect.isA(cause, "org.testng.SkipException")
                    || Reflect.isA(cause, "org.junit.internal.AssumptionViolatedException")) {
                return true;
            }
        }
        return false;
    }

    private static boolean isInitialized(Class<?> type) {
        try {
            Class.forName(type.getName(), true, type.getClassLoader());
            return true;
        } catch (ClassNotFoundException | Error e) {
            return false;
        }
    }

    static String headline(Throwable failure) {
        String message = message(failure);
        return failure.getClass().getName() + (message.isEmpty() ? "" : ": " + message);
    }

    /** Each cause gets an equal share, so that a deep stack cannot crowd out the root cause. */
    public static String trace(Throwable failure) {
        List<Throwable> causes = causes(failure);
        int share = TRACE_BYTES / causes.size() - 1;
        StringBuilder trace = new StringBuilder();
        for (Throwable cause : causes) {
            StringBuilder part = new StringBuilder(cause == failure ? "" : "Caused by: ");
            part.append(capped(headline(cause), share / 2));
            for (Throwable suppressed : cause.getSuppressed()) {
                if (part.length() < share / 2) {
                    part.append("\n\tSuppressed: ").append(capped(headline(suppressed), share / 8));
                }
            }
            StackTraceElement[] frames = frames(cause);
            for (int i = 0; i < frames.length && part.length() <= share; i++) {
                part.append("\n\tat ").append(printed(frames[i]));
            }
            trace.append(capped(part.toString(), share)).append('\n');
        }
        return trace.toString();
    }

    /** At most {@code limit} bytes of UTF-8, ending in dots if something was cut. */
    static String capped(String text, int limit) {
        int bytes = 0;
        int fits = 0;
        for (int i = 0; text != null && i < text.length(); i++) {
            char letter = text.charAt(i);
            bytes += letter < 0x80 ? 1 : letter < 0x800 ? 2 : 3;
            if (bytes > limit) {
                return text.substring(0, fits) + "...";
            }
            if (bytes <= limit - 3 && !Character.isHighSurrogate(letter)) {
                fits = i + 1;
            }
        }
        return text;
    }

    private static String place(Throwable failure, Class<?> type) {
        List<String> hierarchy = hierarchy(type);
        List<Throwable> causes = causes(failure);
        for (int i = causes.size() - 1; i >= 0; i--) {
            // Where a stack overflows differs from run to run.
            if (causes.get(i) instanceof StackOverflowError) {
                return "";
            }
            for (StackTraceElement frame : frames(causes.get(i))) {
                for (String name : hierarchy) {
                    if (frame.getClassName().equals(name) || frame.getClassName().startsWith(name + "$")) {
                        return printed(frame);
                    }
                }
            }
        }
        return "";
    }

    /** Without the loader and module, which differ between a build and the driver. */
    public static String printed(StackTraceElement frame) {
        String file = frame.isNativeMethod() ? "Native Method" : frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
        String line = frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber();
        return frame.getClassName() + "." + frame.getMethodName() + "(" + file + line + ")";
    }

    /** The class and its supertypes, but for those of the JDK and of JUnit 3, whose assertions a test inherits. */
    private static List<String> hierarchy(Class<?> type) {
        List<String> names = new ArrayList<>();
        for (Class<?> member : Hierarchy.of(type)) {
            String name = member.getName();
            if (!name.startsWith("junit.framework.") && !name.equals("org.junit.Assert") && !name.equals("org.testng.Assert")) {
                names.add(name);
            }
        }
        return names;
    }

    private static List<Throwable> causes(Throwable failure) {
        List<Throwable> causes = new ArrayList<>();
        try {
            for (Throwable next = failure; next != null && causes.size() < MAX_CAUSES; next = next.getCause()) {
                for (Throwable seen : causes) {
                    if (seen == next) {
                        return causes;
                    }
                }
                causes.add(next);
            }
        } catch (Throwable e) {
            // The chain ends at a getCause that throws.
        }
        return causes;
    }

    private static String message(Throwable failure) {
        try {
            String message = failure.getMessage();
            return message == null ? "" : capped(message, MESSAGE_BYTES);
        } catch (Throwable e) {
            return "(getMessage threw " + e.getClass().getName() + ")";
        }
    }

    private static StackTraceElement[] frames(Throwable failure) {
        try {
            return failure.getStackTrace().clone();
        } catch (Throwable e) {
            return new StackTraceElement[0];
        }
    }
}
