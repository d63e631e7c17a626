package dev.jriffle.runtime.wire;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** {@code API[@SITE][#CALLS][=VALUE]}. Without a site it is a setting, and with one it names calls. */
public final class Atom {
    private static final int LAST_CALL = 1 << 24;

    /** The name of a setting, or {@code API@SITE}. */
    public final String name;
    /** The one test or class in which it applies. Null for each. */
    public final String during;
    /** The system property that it came from. */
    final String property;
    /** The first and the last call of each range. With none, it names every call. */
    private final int[] ranges;
    /** Null if there is none. It stays in the plan's bytes, since a million served reads would crowd the heap as text. */
    private final ByteBuffer value;

    /** @throws IllegalArgumentException if the calls are malformed */
    Atom(byte[] text, int start, int end, String property) {
        this.property = property;
        int tab = find('\t', text, start, end);
        during = tab == end ? null : decode(text, tab + 1, end);
        int equals = find('=', text, start, tab);
        int site = find('@', text, start, equals);
        int nameEnd = site == equals ? equals : find('#', text, site, tab);
        name = decode(text, start, nameEnd);
        equals = find('=', text, nameEnd, tab);
        value = equals == tab ? null : ByteBuffer.wrap(text, equals + 1, tab - equals - 1);
        String[] calls = nameEnd == equals ? new String[0] : decode(text, nameEnd + 1, equals).split(",", -1);
        ranges = new int[2 * calls.length];
        for (int i = 0; i < calls.length; i++) {
            int dash = calls[i].indexOf('-');
            ranges[2 * i] = call(dash < 0 ? calls[i] : calls[i].substring(0, dash), 1);
            ranges[2 * i + 1] = call(calls[i].substring(dash + 1), ranges[2 * i]);
        }
    }

    /** The index of {@code letter}, or else {@code end}. */
    static int find(char letter, byte[] text, int start, int end) {
        int at = start;
        while (at < end && text[at] != letter) {
            at++;
        }
        return at;
    }

    static String decode(byte[] text, int start, int end) {
        return new String(text, start, end - start, StandardCharsets.UTF_8);
    }

    private int call(String text, int least) {
        return number(text, least, LAST_CALL, "calls are numbered from 1 to " + LAST_CALL + ", as in #1,5-9");
    }

    private int number(String text, int least, int most, String complaint) {
        try {
            int number = Integer.parseInt(text);
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // It gets the same words as one that is out of range.
        }
        throw malformed(complaint);
    }

    public boolean hasSite() {
        return name.indexOf('@') > 0;
    }

    public boolean namesCall(int call) {
        for (int i = 0; i < ranges.length; i += 2) {
            if (call >= ranges[i] && call <= ranges[i + 1]) {
                return true;
            }
        }
        return ranges.length == 0;
    }

    /** Empty if there is none. */
    public String value() {
        return value == null ? "" : decode(value.array(), value.position(), value.limit());
    }

    /** The value in UTF-8, without a copy. */
    public ByteBuffer bytes() {
        return value == null ? ByteBuffer.allocate(0) : value.duplicate();
    }

    /** The items of a value that is a list. */
    public String[] items() {
        return value().split(String.valueOf(Line.ITEM_END));
    }

    public int number(int least, int most) {
        return number(value(), least, most);
    }

    /** A number within the value. */
    public int number(String text, int least, int most) {
        return number(text, least, most, "expected a number from " + least + " to " + most);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(name);
        for (int i = 0; i < ranges.length; i += 2) {
            text.append(i == 0 ? '#' : ',').append(ranges[i]).append(ranges[i + 1] == ranges[i] ? "" : "-" + ranges[i + 1]);
        }
        return value == null ? text.toString() : text.append('=').append(value()).toString();
    }

    /** A seed within the value, signed or not. */
    public long seed(String text) {
        try {
            return text.startsWith("-") ? Long.parseLong(text) : Long.parseUnsignedLong(text);
        } catch (NumberFormatException e) {
            throw malformed("the seed must be a decimal integer of 64 bits");
        }
    }

    /** Whether it stands for a system property of its own. */
    public boolean isShorthand() {
        return !property.equals(Plan.PROPERTY);
    }

    /** Its message is for the user. */
    public IllegalArgumentException malformed(String cause) {
        String given = isShorthand() ? "-D" + property + "=" + System.getProperty(property)
                : "entry " + name + (value == null ? "" : "=" + value()) + " of -D" + property;
        return new IllegalArgumentException("bad " + given + ": " + cause);
    }
}
