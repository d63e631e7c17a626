package dev.jriffle.runtime.rows;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;

/** The field in which a driver keeps a whole result. Only the order in it is changed, so every value still comes from the driver's own code. */
final class Store {
    /** The fields of a result set that may hold the keeper of its rows. */
    private static final String[] KEEPERS = {"navigator", "rowData", "result"};
    /** A keeper's class, its field for the rows, its field for their number, and a field that is null once it has them all. */
    private static final String[][] LAYOUTS = {
        {"org.h2.result.LocalResult", "rows", "rowCount", "external"},
        {"org.h2.result.LocalResultImpl", "rows", "rowCount", "external"},
        {"org.h2.result.ResultRemote", "result", "rowCount", null},
        {"org.postgresql.jdbc.PgResultSet", "rows", null, "cursor"},
        {"org.hsqldb.navigator.RowSetNavigatorData", "dataTable", "size", null},
        {"org.hsqldb.navigator.RowSetNavigatorClient", "table", "size", null},
        {"com.mysql.cj.protocol.a.result.ResultsetRowsStatic", "rows", null, null},
        {"org.mariadb.jdbc.client.result.CompleteResult", "data", "dataSize", null},
    };

    /** In the database's order. */
    final List<?> rows;
    private final Object keeper;
    private final Field field;

    private Store(Object keeper, Field field, List<?> rows) {
        this.keeper = keeper;
        this.field = field;
        this.rows = rows;
    }

    /** Null if the rows are not all in memory, or if the driver keeps them in an unknown way. */
    static Store of(Object result) throws IllegalAccessException {
        Store store = in(result);
        for (int i = 0; store == null && i < KEEPERS.length; i++) {
            Field keeper = field(result, KEEPERS[i]);
            store = keeper == null || keeper.get(result) == null ? null : in(keeper.get(result));
        }
        return store;
    }

    private static Store in(Object keeper) throws IllegalAccessException {
        for (String[] layout : LAYOUTS) {
            if (keeper.getClass().getName().equals(layout[0])) {
                return in(keeper, layout);
            }
        }
        return null;
    }

    private static Store in(Object keeper, String[] layout) throws IllegalAccessException {
        Field rows = field(keeper, layout[1]);
        Field count = field(keeper, layout[2]);
        Field rest = field(keeper, layout[3]);
        if (rows == null || count == null != (layout[2] == null) || rest == null != (layout[3] == null) || rest != null && rest.get(keeper) != null) {
            return null;
        }
        Object kept = rows.get(keeper);
        List<?> all = kept instanceof Reordered ? ((Reordered) kept).stock : kept instanceof Object[] ? Arrays.asList((Object[]) kept) : kept instanceof List<?> ? (List<?>) kept : null;
        long size = count != null ? count.getLong(keeper) : all == null ? 0 : all.size();
        if (all == null || size < 0 || size > all.size()) {
            return null;
        }
        return new Store(keeper, rows, kept instanceof Object[] ? all.subList(0, (int) size) : all);
    }

    private static Field field(Object owner, String name) {
        for (Class<?> type = owner.getClass(); name != null && type != null; type = type.getSuperclass()) {
            try {
                Field field = type.getDeclaredField(name);
                field.setAccessible(true);
                return field;
            } catch (NoSuchFieldException e) {
                // A superclass may have it.
            }
        }
        return null;
    }

    /** Null gives the database's order. */
    void arrange(Reordered order) throws IllegalAccessException {
        Object kept = field.get(keeper);
        if (kept instanceof List<?>) {
            field.set(keeper, order != null ? order : rows);
        } else if (order != null) {
            System.arraycopy(order.toArray(), 0, kept, 0, order.size());
        }
    }
}
