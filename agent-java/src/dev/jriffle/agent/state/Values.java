package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.Hierarchy;
import java.io.File;
import java.lang.reflect.Array;
import java.net.URI;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Arrays;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;
import java.util.regex.Pattern;

/** Puts single values in words. It calls none of the user's code. */
final class Values {
    private static final int SHOWN_LETTERS = 120;
    private static final Class<?>[] PRINTED = {
        Number.class, Boolean.class, Character.class, Class.class, File.class, Path.class, URI.class, URL.class, UUID.class,
        Charset.class, Pattern.class, ZoneId.class, TemporalAccessor.class, TemporalAmount.class,
    };

    private static final ClassValue<Boolean> SERVICES = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Hierarchy.of(type).stream().flatMap(it -> Arrays.stream(it.getInterfaces()))
                    .anyMatch(it -> it.getName().matches("javax?\\.sql\\.(Connection|DataSource|\\w*Statement)|org\\.springframework\\..*\\.BeanFactory"));
        }
    };

    private Values() {}

    static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getSystemClassLoader().getParent();
    }

    /** Null for an object that has parts, or that has no text of its own. */
    static String text(Object value) {
        if (value == null) {
            return "null";
        } else if (value instanceof Enum<?>) {
            return ((Enum<?>) value).name();
        } else if (!isJdk(value.getClass())) {
            return null;
        } else if (value instanceof String || value instanceof StringBuilder || value instanceof StringBuffer) {
            return '"' + shortened(value.toString()) + '"';
        } else if (value instanceof Locale) {
            return ((Locale) value).toLanguageTag();
        } else if (value instanceof TimeZone) {
            return ((TimeZone) value).getID();
        } else if (value instanceof Date) {
            return new Date(((Date) value).getTime()).toInstant().toString();
        }
        for (Class<?> type : PRINTED) {
            if (type.isInstance(value)) {
                return shortened(value.toString());
            }
        }
        return null;
    }

    /** Whether a final field with this value can never show a change. */
    static boolean isConstant(Object value) {
        boolean isChangeable = value instanceof Appendable || value instanceof Date || value instanceof Enum<?>
                || value != null && value.getClass().getName().startsWith("java.util.concurrent.");
        return value != null && value.getClass().isArray() ? Array.getLength(value) == 0 : !isChangeable && text(value) != null;
    }

    /** Whether it leads to a whole database or container, whose insides mean nothing to a test and cannot be put back. */
    static boolean isService(Object value) {
        return SERVICES.get(value.getClass());
    }

    static boolean isA(Object value, String typeName) {
        return Hierarchy.of(value.getClass()).stream().anyMatch(type -> type.getName().equals(typeName));
    }

    /** Texts that differ only past the cut still differ. */
    private static String shortened(String text) {
        return text.length() <= SHOWN_LETTERS ? text : text.substring(0, SHOWN_LETTERS) + "... " + Integer.toHexString(text.hashCode());
    }
}
