package dev.jriffle.runtime.rows;

import dev.jriffle.runtime.Mix;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Rows in another order. It depends on nothing but their number and the seed, so two runs of one query agree. */
final class Reordered extends ArrayList<Object> {
    private static final long serialVersionUID = 1;
    private static final String REVERSED = "reversed";
    /** The first row comes last, as in PostgreSQL once it has been updated. */
    private static final String ROTATED = "rotated";
    private static final String SHUFFLED = "shuffled";

    /** H2 answers a repeated query with the same list. */
    final transient List<?> stock;

    Reordered(List<?> stock, String order, long seed) {
        super(stock);
        this.stock = stock;
        if (order.equals(REVERSED)) {
            Collections.reverse(this);
        } else if (order.equals(ROTATED)) {
            Collections.rotate(this, -1);
        }
        for (int left = order.equals(SHUFFLED) ? size() : 0; left > 1; left--) {
            Collections.swap(this, left - 1, (int) Math.floorMod(Mix.of(seed, left), (long) left));
        }
    }

    static boolean isOrder(String value) {
        return value.equals(REVERSED) || value.equals(ROTATED) || value.equals(SHUFFLED);
    }

    static String orderAt(int place) {
        return place == 0 ? REVERSED : place == 1 ? ROTATED : SHUFFLED;
    }
}
