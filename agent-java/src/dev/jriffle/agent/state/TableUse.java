package dev.jriffle.agent.state;

import dev.jriffle.runtime.wire.Line;
import dev.jriffle.runtime.wire.Settings;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table that a test's statements name. jriffle never writes to a database, so to undo a write is to refuse it. */
final class TableUse implements Use {
    private static final Pattern TEXTS_AND_COMMENTS = Pattern.compile("(?s)'[^']*+'|/\\*.*?\\*/|--[^\\n]*+");
    private static final Pattern TABLE = Pattern.compile("(?i)\\b(insert\\s+(?:\\w+\\s+){0,2}?into|(?:merge|replace)\\s+into|delete\\s+from|^\\s*update"
            + "|(?:create|drop|alter)\\s+table(?:\\s+if\\s+(?:not\\s+)?exists)?|truncate(?:\\s+table)?|from|join)"
            + "\\s+(?:[\\w\"`\\[\\]]+\\.)*+[\"`\\[]?(\\w+)");

    private final String name;
    private final boolean isUndone;
    private String verb;
    private Visit.Access writer;

    TableUse(String name, boolean isUndone) {
        this.name = name;
        this.isUndone = isUndone;
    }

    /** The tables of a statement, each with the word that changes it, or with null if it is only read. */
    static Map<String, String> of(String sql) {
        Map<String, String> tables = new LinkedHashMap<>();
        for (Matcher found = TABLE.matcher(TEXTS_AND_COMMENTS.matcher(sql).replaceAll(" ")); found.find();) {
            String verb = found.group(1).trim().split("\\s")[0].toUpperCase(Locale.ROOT);
            tables.putIfAbsent("table " + found.group(2).toLowerCase(Locale.ROOT), verb.equals("FROM") || verb.equals("JOIN") ? null : verb);
        }
        return tables;
    }

    /** A test that runs twice must be able to pass the second time. */
    synchronized void write(String word, boolean isFirstRun) {
        // A set-up often empties or creates the table first, and the rows that follow are what is left behind.
        if (writer == null || isFilling(word) && !isFilling(verb)) {
            verb = word;
            writer = new Visit.Access(Visit.How.WRITTEN);
        }
        if (isUndone && isFirstRun) {
            throw new IllegalStateException("jriffle has refused this write, to see whether the " + name + " matters to a later test");
        }
    }

    private static boolean isFilling(String verb) {
        return verb.matches("INSERT|MERGE|REPLACE|UPDATE");
    }

    @Override
    public synchronized void end(Settings settings, String scope) {
        Line line = settings.line(scope, "reads=database").subject(name);
        if (writer != null) {
            line.stack(writer.frames()).stock("unchanged").varied("after " + verb).extra(0, verb);
        }
        line.write();
    }
}
