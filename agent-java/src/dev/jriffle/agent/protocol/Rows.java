package dev.jriffle.agent.protocol;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the text that identifies a case of a parameterized test in every execution. It calls none of the user's code. */
public final class Rows {
    private static final int ROW_BYTES = 200;
    private static final String INDEX = "{index}";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^}]*\\}");
    /** As Jupiter and JUnitParams write an index, and as Spock does. */
    private static final Pattern USUAL_INDEX = Pattern.compile("\\[\\d+\\]|(, )?#\\d+(?=\\])");
    /** What {@code Object.toString} prints after the class, and the number of a lambda's class. */
    private static final Pattern IDENTITY = Pattern.compile("(?<=\\$\\$Lambda)[$/][\\w/.]*|@[0-9a-f]{1,8}(?![\\w.])");

    private Rows() {}

    /** Whether the arguments identify the case better than its display name does. */
    public static boolean prefersArguments(Object[] arguments) {
        boolean allPlain = arguments.length > 0;
        for (Object argument : arguments) {
            // The display name would list its items in the order of the execution.
            if (argument instanceof Set<?> || argument instanceof Map<?, ?>) {
                return true;
            }
            allPlain &= plain(argument) != null;
        }
        return allPlain;
    }

    /** Those of the arguments that are plain values. Empty if none is. */
    public static String ofArguments(Object[] arguments) {
        StringJoiner row = new StringJoiner(", ");
        for (Object argument : arguments) {
            String text = plain(argument);
            if (text != null) {
                row.add(text.isEmpty() ? "(empty)" : text);
            }
        }
        return row.toString();
    }

    /** @param format what the display name was made from, such as {@code case {index}: {0}}; null if unknown */
    public static String ofDisplay(String display, String format) {
        String row = format != null && format.contains(INDEX) ? withoutIndex(display, format) : null;
        if (row == null) {
            row = USUAL_INDEX.matcher(display).replaceFirst("");
        }
        return IDENTITY.matcher(row).replaceAll("").trim();
    }

    /** One line of bounded length. Rows that differ only past the cut still differ. */
    static String shortened(String text) {
        StringBuilder escaped = new StringBuilder();
        for (char letter : text.toCharArray()) {
            if (Character.isISOControl(letter) || letter == '\u2028' || letter == '\u2029') {
                escaped.append("\\u").append(Integer.toHexString(0x10000 | letter).substring(1));
            } else {
                escaped.append(letter);
            }
        }
        String line = escaped.toString();
        String digest = Integer.toHexString(line.hashCode());
        return Failures.capped(line, ROW_BYTES).equals(line) ? line : Failures.capped(line, ROW_BYTES - digest.length()) + digest;
    }

    /** Null if the display name does not follow the format. */
    private static String withoutIndex(String display, String format) {
        // MessageFormat drops a lone quote, and makes one of two.
        String text = format.replaceAll("'('?)", "$1").trim();
        StringBuilder regex = new StringBuilder();
        int literalStart = 0;
        for (Matcher placeholder = PLACEHOLDER.matcher(text); placeholder.find(); literalStart = placeholder.end()) {
            regex.append(Pattern.quote(text.substring(literalStart, placeholder.start())));
            regex.append(placeholder.group().equals(INDEX) ? "(\\d+)" : ".*?");
        }
        regex.append(Pattern.quote(text.substring(literalStart)));
        Matcher parts = Pattern.compile(regex.toString(), Pattern.DOTALL).matcher(display);
        if (!parts.matches()) {
            return null;
        }
        StringBuilder row = new StringBuilder(display);
        for (int group = parts.groupCount(); group > 0; group--) {
            int brackets = display.startsWith("[", parts.start(group) - 1) && display.startsWith("]", parts.end(group)) ? 1 : 0;
            row.delete(parts.start(group) - brackets, parts.end(group) + brackets);
        }
        return row.toString().replaceFirst("^[\\s:#=>.-]+", "");
    }

    /** Null for a value whose text is the user's code, or may differ from run to run. */
    private static String plain(Object value) {
        if (value instanceof Enum<?>) {
            return ((Enum<?>) value).name();
        } else if (value instanceof Class<?>) {
            return ((Class<?>) value).getName();
        } else if (value == null || value instanceof String || value instanceof Boolean || value instanceof Character) {
            return String.valueOf(value);
        }
        Class<?> type = value.getClass();
        boolean isNumber = value instanceof Number && type.getName().startsWith("java.lang.");
        return isNumber || type == BigInteger.class || type == BigDecimal.class ? value.toString() : null;
    }
}
