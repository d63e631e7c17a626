package dev.jriffle.runtime.entropy;

import dev.jriffle.runtime.Frames;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Says on whose behalf a read is made. */
final class Attribution {
    /** They read only for their caller, whoever that is. */
    private static final String[] GO_BETWEENS = {
        "dev.jriffle.runtime.", "java.lang.Jriffle", "java.time.Clock", "java.util.Random", "java.util.random.",
        "jdk.internal.util.random.", "java.util.concurrent.ThreadLocalRandom", "java.util.Collections", "java.math.BigInteger",
    };
    /** They read nothing themselves, so a source right above one was named by the program. */
    private static final String[] CALLBACKS = {
        "java.lang.reflect.", "jdk.internal.reflect.", "sun.reflect.", "java.lang.invoke.", "java.lang.ThreadLocal$",
        "java.util.stream.", "java.util.function.", "java.util.Optional", "java.util.Objects", "java.util.HashMap",
        "java.util.ArrayList", "java.util.concurrent.FutureTask", "java.util.concurrent.CompletableFuture",
    };

    /** By class: a kind, a class and a method name or prefix each. */
    private final TreeMap<String, List<String[]>> sources = new TreeMap<>();

    Attribution(List<String> lines) {
        for (String line : lines) {
            String[] source = line.split("\t");
            sources.putIfAbsent(source[1], new ArrayList<String[]>());
            sources.get(source[1]).add(source);
        }
    }

    /** The first six fields of the read, or null if the JDK reads for its own ends. */
    String siteOf(String kind, String fallback, StackTraceElement[] stack) {
        String source = fallback;
        int outermost = 0;
        int caller = 0;
        for (; caller < stack.length && Frames.isJdk(stack[caller]); caller++) {
            String frameKind = kindOf(stack[caller]);
            if (frameKind != null) {
                outermost = caller;
                source = frameKind.equals(kind) ? nameOf(stack[caller]) : source;
            }
        }
        int below = outermost + 1;
        while (below < caller && isIn(GO_BETWEENS, stack[below])) {
            below++;
        }
        if (below < caller ? !isIn(CALLBACKS, stack[below]) : caller == stack.length) {
            return null;
        }
        // A method reference that a pool's thread runs has no frame of the program's.
        StackTraceElement site = stack[caller < stack.length ? caller : below];
        return kind + "\t" + source + "\t" + Reads.escape(site.getClassName()) + "\t" + Reads.escape(site.getMethodName())
                + "\t" + Reads.escape(String.valueOf(site.getFileName())) + "\t" + Math.max(site.getLineNumber(), 0);
    }

    private String kindOf(StackTraceElement frame) {
        List<String[]> known = sources.get(frame.getClassName());
        for (int i = 0; known != null && i < known.size(); i++) {
            String method = known.get(i)[2];
            boolean isPrefix = method.endsWith("*");
            if (isPrefix ? frame.getMethodName().regionMatches(0, method, 0, method.length() - 1) : frame.getMethodName().equals(method)) {
                return known.get(i)[0];
            }
        }
        return null;
    }

    private static String nameOf(StackTraceElement frame) {
        String type = frame.getClassName().substring(frame.getClassName().lastIndexOf('.') + 1);
        return frame.getMethodName().equals("<init>") ? "new " + type : type + "." + frame.getMethodName();
    }

    private static boolean isIn(String[] prefixes, StackTraceElement frame) {
        for (String prefix : prefixes) {
            if (frame.getClassName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
