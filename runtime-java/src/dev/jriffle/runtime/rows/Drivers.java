package dev.jriffle.runtime.rows;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.edit.ClassFile;
import dev.jriffle.runtime.edit.Code;
import dev.jriffle.runtime.edit.MethodBody;
import dev.jriffle.runtime.edit.Opcodes;
import java.security.ProtectionDomain;

/** Hooks a driver's own connections and statements. Nothing is wrapped, since pools and mappers cast those objects. */
final class Drivers implements ClassEdits.Edit {
    private static final String[] PACKAGES = {"org.h2.jdbc.", "org.postgresql.jdbc", "org.hsqldb.jdbc.", "com.mysql.cj.jdbc.", "org.mariadb.jdbc."};
    /** These read each row from the database as it is asked for, or keep their rows in a form that is not known here. */
    private static final String[] OTHERS = {
        "org.sqlite.", "org.apache.derby.", "oracle.jdbc.", "com.microsoft.sqlserver.", "net.sourceforge.jtds.", "com.ibm.db2.", "org.duckdb.",
        "org.firebirdsql.", "com.clickhouse.", "com.mysql.jdbc.",
    };
    private static final String TAKES_SQL = "(Ljava/lang/String;";

    static boolean isDriver(String className) {
        return Frames.startsWithAny(className, PACKAGES);
    }

    static boolean isStatement(String className) {
        return isDriver(className) && className.contains("Statement");
    }

    static boolean speaksMySql(Object statement) {
        return statement.getClass().getName().startsWith("com.mysql.") || statement.getClass().getName().startsWith("org.mariadb.");
    }

    @Override
    public void apply(ClassFile file, ProtectionDomain domain) {
        String name = file.name();
        for (String other : OTHERS) {
            if (name.startsWith(other) && name.endsWith("ResultSet")) {
                Statements.cannotReach(other.substring(0, other.length() - 1));
            }
        }
        if (!isStatement(name) && !(isDriver(name) && name.contains("Connection"))) {
            return;
        }
        for (MethodBody method : file.methods()) {
            String called = method.isStatic() ? "" : method.name();
            boolean takesSql = method.descriptor().startsWith(TAKES_SQL);
            if (called.equals("prepareStatement") && takesSql) {
                beforeReturns(method, call(file, "asked", Opcodes.DUP, Opcodes.ALOAD_1));
            }
            if (isStatement(name) && (called.equals("execute") || called.equals("executeQuery")) && takesSql) {
                method.insertAtEntry(call(file, "asked", Opcodes.ALOAD_0, Opcodes.ALOAD_1));
            }
            if (isStatement(name) && (called.equals("executeQuery") || called.equals("getResultSet"))) {
                beforeReturns(method, call(file, "answered", Opcodes.DUP, Opcodes.ALOAD_0));
            }
        }
    }

    private static Code call(ClassFile file, String hook, int... arguments) {
        return new Code().plain(arguments).with(Opcodes.INVOKESTATIC, file.pool.addMethod(JriffleRows.class, hook, "(Ljava/lang/Object;Ljava/lang/Object;)V"));
    }

    private static void beforeReturns(MethodBody method, Code code) {
        for (int offset = 0; offset < method.length; offset = method.next(offset)) {
            if (method.opcode(offset) == Opcodes.ARETURN) {
                method.insertBefore(offset, code);
            }
        }
    }
}
