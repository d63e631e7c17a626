package dev.jriffle.runtime.wire;

import java.util.ArrayList;
import java.util.List;

/** One line of the log: KIND, DURING, ATOM, STACK, SUBJECT, STOCK, VARIED and any extra fields. */
public final class Line {
    /** Follows each item of a list. */
    public static final char ITEM_END = 0x1F;

    private static final int STACK = 3;
    private static final int SUBJECT = 4;
    private static final int STOCK = 5;
    private static final int VARIED = 6;
    private static final int EXTRA = 7;

    private final List<String> fields = new ArrayList<>();

    Line(String kind, String during, String atom) {
        set(0, kind).set(1, plain(during)).set(2, plain(atom));
    }

    public Line stack(String... frames) {
        return set(STACK, list(frames));
    }

    public Line subject(String subject) {
        return set(SUBJECT, plain(subject));
    }

    public Line stock(String... items) {
        return set(STOCK, list(items));
    }

    public Line varied(String... items) {
        return set(VARIED, list(items));
    }

    public Line extra(int index, String text) {
        return set(EXTRA + index, plain(text));
    }

    public Line extraList(int index, String... items) {
        return set(EXTRA + index, list(items));
    }

    public void write() {
        Log.write(toString());
    }

    /** Empty fields at the end are left out. */
    @Override
    public String toString() {
        int count = fields.size();
        while (fields.get(count - 1).isEmpty()) {
            count--;
        }
        return String.join("\t", fields.subList(0, count));
    }

    private Line set(int field, String text) {
        while (fields.size() <= field) {
            fields.add("");
        }
        fields.set(field, text);
        return this;
    }

    private static String list(String[] items) {
        StringBuilder list = new StringBuilder();
        for (String item : items) {
            list.append(plain(item)).append(ITEM_END);
        }
        return list.toString();
    }

    /** With a space for each control character, since those separate fields, items and lines. */
    public static String plain(String text) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < ' ' ? ' ' : letters[i];
        }
        return new String(letters);
    }
}
