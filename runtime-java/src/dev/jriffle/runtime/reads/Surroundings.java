package dev.jriffle.runtime.reads;

import java.nio.charset.Charset;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;

/** The hooks of the kinds ENV and SYSPROP. */
public final class Surroundings {
    private static final String ENV = "ENV";
    /** The name in a read of all variables, whose value has each {@code NAME=VALUE} followed by a NUL. */
    private static final String ALL = "*";

    private Surroundings() {}

    private static String named(String kind, String source, String name, String live) {
        if (!Reads.isOn()) {
            return live;
        }
        String value = Reads.value(kind, source, name, live == null ? Reads.ABSENT : "=" + live);
        return value.equals(Reads.ABSENT) ? null : value.substring(1);
    }

    public static String variable(String live, String name) {
        return named(ENV, "System.getenv", name, live);
    }

    public static String property(String live, String name) {
        return named("SYSPROP", "System.getProperty", name, live);
    }

    /** The default is the program's own, so it is no part of the read. */
    public static String propertyOr(String live, String name, String fallback) {
        if (!Reads.isOn()) {
            return live;
        }
        String value = property(live == fallback ? null : live, name);
        return value == null ? fallback : value;
    }

    public static Map<String, String> variables(Map<String, String> live) {
        if (!Reads.isOn()) {
            return live;
        }
        StringBuilder joined = new StringBuilder();
        for (Map.Entry<String, String> variable : live.entrySet()) {
            joined.append(variable.getKey()).append('=').append(variable.getValue()).append('\0');
        }
        String value = variable(joined.toString(), ALL);
        if (value.contentEquals(joined)) {
            return live;
        }
        Map<String, String> served = new TreeMap<>();
        for (String variable : value.split("\0")) {
            int equals = variable.indexOf('=', 1);
            if (equals > 0) {
                served.put(variable.substring(0, equals), variable.substring(equals + 1));
            }
        }
        return Collections.unmodifiableMap(served);
    }

    /** Returns null where the live value stands. */
    private static String other(String source, String live) {
        String value = Reads.value(ENV, source, "", live);
        return value.equals(live) ? null : value;
    }

    public static Locale locale(Locale live) {
        String tag = Reads.isOn() ? other("Locale.getDefault", live.toLanguageTag()) : null;
        return tag == null ? live : Locale.forLanguageTag(tag);
    }

    public static TimeZone zone(TimeZone live) {
        String id = Reads.isOn() ? other("TimeZone.getDefault", live.getID()) : null;
        return id == null ? live : TimeZone.getTimeZone(id);
    }

    public static Charset charset(Charset live) {
        String name = Reads.isOn() ? other("Charset.defaultCharset", live.name()) : null;
        return name == null ? live : Charset.forName(name);
    }

    public static int processors(int live) {
        return (int) Reads.number(ENV, "Runtime.availableProcessors", live);
    }
}
