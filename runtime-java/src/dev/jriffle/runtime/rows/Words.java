package dev.jriffle.runtime.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Splits SQL into words, as far as the databases agree on how. */
final class Words {
    /** Stand for a string or a number, and for a name in quotes. */
    static final String VALUE = "?";
    static final String NAME = "\"";

    static final class Word {
        /** In lower case. */
        final String text;
        final int start;
        final int end;
        /** How many parentheses are around it. One does not count itself. */
        final int depth;

        Word(String text, int start, int end, int depth) {
            this.text = text;
            this.start = start;
            this.end = end;
            this.depth = depth;
        }
    }

    private Words() {}

    /** Null if it is malformed, or if two databases would split it in different ways. */
    static List<Word> of(String sql, boolean isMySql) {
        List<Word> words = new ArrayList<>();
        int depth = 0;
        for (int at = 0, end; at < sql.length(); at = end) {
            char first = sql.charAt(at);
            end = afterGap(sql, at, isMySql);
            if (end == at) {
                end = afterWord(sql, at);
                boolean isValue = first == '\'' || Character.isDigit(first) || first == '$';
                String text = isValue ? VALUE : first == '"' || first == '`' ? NAME : sql.substring(at, Math.max(at, end)).toLowerCase(Locale.ROOT);
                depth -= first == ')' ? 1 : 0;
                words.add(new Word(text, at, end, depth));
                depth += first == '(' ? 1 : 0;
            }
            if (end < 0 || depth < 0) {
                return null;
            }
        }
        return depth == 0 ? words : null;
    }

    /** Where the space or the comment at {@code at} ends. That is {@code at} if there is none, and -1 if it cannot be told. */
    private static int afterGap(String sql, int at, boolean isMySql) {
        if (sql.startsWith("/*", at)) {
            int end = sql.indexOf("*/", at + 2);
            int inner = sql.indexOf("/*", at + 2);
            // Only some databases nest comments, and MySQL runs those that begin with a mark.
            return end < 0 || inner >= 0 && inner < end || sql.startsWith("/*!", at) || sql.startsWith("/*M!", at) ? -1 : end + 2;
        }
        boolean hasDashes = sql.startsWith("--", at) && (!isMySql || at + 2 == sql.length() || sql.charAt(at + 2) <= ' ');
        if (hasDashes || sql.startsWith(isMySql ? "#" : "//", at)) {
            int end = at;
            while (end < sql.length() && sql.charAt(end) != '\n' && sql.charAt(end) != '\r') {
                end++;
            }
            return end;
        }
        return Character.isWhitespace(sql.charAt(at)) ? at + 1 : at;
    }

    private static int afterWord(String sql, int at) {
        char first = sql.charAt(at);
        int end = at + 1;
        if (first == '\'' || first == '"' || first == '`') {
            end = sql.indexOf(first, end);
            while (end > 0 && end + 1 < sql.length() && sql.charAt(end + 1) == first && sql.charAt(end - 1) != '\\') {
                end = sql.indexOf(first, end + 2);
            }
            return end < 0 || isEscapedSomewhere(sql, end) ? -1 : end + 1;
        }
        boolean isNumber = Character.isDigit(first);
        while (isLetter(first) && end < sql.length() && isLetter(sql.charAt(end)) && (!isNumber || Character.isDigit(sql.charAt(end)))) {
            if (first == '$' && sql.charAt(end++) == '$') {
                int close = sql.indexOf(sql.substring(at, end), end);
                return close < 0 ? -1 : close + end - at;
            }
            end += first == '$' ? 0 : 1;
        }
        return end;
    }

    /** Whether a backslash before the quote at {@code end} keeps the string open in some databases. One after {@code escape} is what Hibernate writes for a {@code like}. */
    private static boolean isEscapedSomewhere(String sql, int end) {
        int start = end;
        while (sql.charAt(start - 1) == '\\') {
            start--;
        }
        String escape = "escape '";
        return (end - start) % 2 == 1 && !sql.regionMatches(true, start - escape.length(), escape, 0, escape.length());
    }

    private static boolean isLetter(char letter) {
        return Character.isLetterOrDigit(letter) || letter == '_' || letter == '$';
    }
}
