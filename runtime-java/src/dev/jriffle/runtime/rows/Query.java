package dev.jriffle.runtime.rows;

import dev.jriffle.runtime.Mix;
import dev.jriffle.runtime.rows.Words.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A query that surely leaves the order of its rows open. */
final class Query {
    private static final List<String> OPERATORS = Arrays.asList("union", "except", "intersect", "minus");
    /** With one of these anywhere, the statement writes, or its rows have an order that no ORDER BY shows. */
    private static final List<String> DOUBTFUL = Arrays.asList("insert", "delete", "merge", "returning", "into", "values", "connect", "ordinality", "rollup");
    /** They give the elements of a list or a range, in its order. */
    private static final List<String> SERIES = Arrays.asList("unnest", "generate_series", "system_range", "json_table", "xmltable");
    private static final String[] SECRET_NAMES = {"password", "passwd", "pwd", "secret", "token", "credential", "apikey", "api_key", "access_key", "private_key"};
    /** How many words after such a name a string is taken for its value. */
    private static final int REACH_OF_NAME = 5;
    private static final int MOST_SHOWN = 2000;

    private final String sql;
    private final List<Word> words;
    private String key;

    private Query(String sql, List<Word> words) {
        this.sql = sql;
        this.words = words;
    }

    /** Null if it orders its rows, is no query, or cannot be told. */
    static Query ifOpen(String sql, boolean isMySql) {
        List<Word> words = Words.of(sql, isMySql);
        while (words != null && !words.isEmpty() && words.get(words.size() - 1).text.equals(";")) {
            words.remove(words.size() - 1);
        }
        return words != null && !isDoubtful(words) && isOpen(words, 0, isMySql) ? new Query(sql, words) : null;
    }

    private static boolean isDoubtful(List<Word> words) {
        boolean hasInnerOrder = false;
        boolean hasRowNumbers = false;
        String before = "";
        for (Word word : words) {
            String text = word.text;
            boolean isFunction = text.endsWith("_elements") || text.endsWith("_elements_text") || text.endsWith("_to_table") || SERIES.contains(text);
            if (text.equals(";") || isFunction || DOUBTFUL.contains(text) && !before.equals(".") || text.equals("update") && !before.equals("for") && !before.equals("key")) {
                return true;
            }
            hasInnerOrder |= text.equals("order");
            hasRowNumbers |= text.equals("rownum");
            before = text;
        }
        // That is how Oracle's dialect pages through an ordered query.
        return hasInnerOrder && hasRowNumbers;
    }

    /** Looks only at the words of that depth. */
    private static boolean isOpen(List<Word> words, int depth, boolean isMySql) {
        List<String> outer = new ArrayList<>();
        boolean isCompound = false;
        for (Word word : words) {
            if (word.depth == depth) {
                outer.add(word.text);
                isCompound |= OPERATORS.contains(word.text);
            }
        }
        // MariaDB, and MySQL before 8, sort by the groups.
        if (outer.isEmpty() || outer.contains("order") || isMySql && outer.contains("group")) {
            return false;
        }
        if (outer.get(0).equals("(") && !isCompound) {
            int close = 1;
            while (words.get(close).depth > depth) {
                close++;
            }
            return isOpen(words.subList(1, close), depth + 1, isMySql);
        }
        boolean isQuery = outer.get(0).equals("select") || outer.get(0).equals("with") && outer.contains("select");
        return outer.get(0).equals("(") || isQuery && outer.contains("from") && !readsFunction(outer);
    }

    /** A function may order the rows that it gives. */
    private static boolean readsFunction(List<String> outer) {
        int name = outer.indexOf("from") + 1;
        while (name + 2 < outer.size() && outer.get(name + 1).equals(".")) {
            name += 2;
        }
        return name + 1 < outer.size() && outer.get(name + 1).equals("(");
    }

    /** The name of its atoms. It is the same for any values in the text, and for any length of a list of them. */
    String key() {
        if (key == null) {
            long hash = 0;
            for (Word word : words) {
                boolean isValue = word.text.equals(Words.VALUE) || word.text.equals(",") || word.text.equals("-");
                hash = isValue ? hash : Mix.of(hash, word.text.equals(Words.NAME) ? sql.substring(word.start, word.end) : word.text);
            }
            key = "query@" + Long.toHexString(hash >>> 32 | 1L << 32).substring(1);
        }
        return key;
    }

    /** On one line, with no comment, and with no string that stands by the name of a secret. */
    String text() {
        StringBuilder text = new StringBuilder();
        int lastName = -REACH_OF_NAME - 1;
        for (int at = 0; at < words.size() && text.length() < MOST_SHOWN; at++) {
            Word word = words.get(at);
            String written = sql.substring(word.start, word.end);
            boolean isString = word.text.equals(Words.VALUE) && (written.startsWith("'") || written.length() > 3 && written.endsWith("$"));
            for (String name : SECRET_NAMES) {
                lastName = !isString && written.toLowerCase(Locale.ROOT).contains(name) ? at : lastName;
            }
            boolean isSecret = isString && at - lastName <= REACH_OF_NAME;
            lastName = isSecret ? at - REACH_OF_NAME + 2 : lastName;
            text.append(at > 0 && words.get(at - 1).end < word.start ? " " : "").append(isSecret ? "'***'" : written);
        }
        return text.length() < MOST_SHOWN ? text.toString() : text.substring(0, MOST_SHOWN) + "...";
    }
}
