package java.lang;

import dev.jriffle.runtime.rows.Statements;

/** What a JDBC driver's classes call under {@code row-order}. It is here so that every module can reach it. */
public final class JriffleRows {
    private JriffleRows() {}

    public static void asked(Object statement, Object sql) {
        Statements.asked(statement, sql);
    }

    public static void answered(Object result, Object statement) {
        Statements.answered(result, statement);
    }
}
