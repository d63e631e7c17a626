package dev.jriffle.runtime;

import java.io.File;
import java.lang.reflect.Executable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;

/** Writes a choice's stock and changed orders down, without calling the items' own {@code toString}. */
public final class Orderings {
    private static final int SHOWN_ITEMS = 12;
    private static final int SHOWN_CHARS = 60;

    /** The subject of a choice that is no map or collection. */
    public interface Subject {
        Object[] inOrder(long order);
    }

    private Orderings() {}

    /** Two more fields of a record's line, or none for a subject that cannot be shown. */
    static String both(Object subject, long order, ThreadState thread) {
        if (subject == null) {
            return "";
        }
        try {
            Object[] stock = walk(subject, Order.STOCK, thread);
            return "\t" + list(stock, stock) + "\t" + list(walk(subject, order, thread), stock);
        } catch (RuntimeException e) {
            // Another thread changed it meanwhile.
            return "";
        }
    }

    private static Object[] walk(Object subject, long order, ThreadState thread) {
        if (subject instanceof Subject) {
            return ((Subject) subject).inOrder(order);
        }
        thread.pausedOrder = order;
        try {
            Iterable<?> items = subject instanceof Map<?, ?> ? ((Map<?, ?>) subject).keySet() : (Iterable<?>) subject;
            Object[] walked = new Object[SHOWN_ITEMS];
            int count = 0;
            for (Iterator<?> walk = items.iterator(); walk.hasNext(); ) {
                walked = count < walked.length ? walked : Arrays.copyOf(walked, 2 * count);
                walked[count++] = walk.next();
            }
            return Arrays.copyOf(walked, count);
        } finally {
            thread.pausedOrder = Order.STOCK;
        }
    }

    private static String list(Object[] items, Object[] stock) {
        StringBuilder list = new StringBuilder();
        for (int i = 0; i < Math.min(items.length, SHOWN_ITEMS); i++) {
            String name = nameOf(items[i], stock);
            list.append(plain(name.length() > SHOWN_CHARS ? name.substring(0, SHOWN_CHARS) + "..." : name));
            list.append(Recorder.ITEM_SEPARATOR);
        }
        if (items.length > SHOWN_ITEMS) {
            list.append("... ").append(items.length - SHOWN_ITEMS).append(" more").append(Recorder.ITEM_SEPARATOR);
        }
        return list.toString();
    }

    private static String nameOf(Object item, Object[] stock) {
        boolean isValue = item instanceof Number || item instanceof Character || item instanceof Boolean || item instanceof String;
        if (item == null || (isValue && item.getClass().getClassLoader() == null)) {
            return String.valueOf(item);
        } else if (item instanceof Enum<?>) {
            return ((Enum<?>) item).name();
        } else if (item instanceof File) {
            return ((File) item).getName();
        } else if (item instanceof Executable) {
            return Ranking.nameOf(item) + "/" + ((Executable) item).getParameterCount();
        } else if (!Ranking.nameOf(item).isEmpty()) {
            return Ranking.nameOf(item);
        }
        int position = 0;
        while (position < stock.length && stock[position] != item) {
            position++;
        }
        String type = item.getClass().getName();
        return type.substring(type.lastIndexOf('.') + 1) + " " + (position + 1);
    }

    /** Without the characters that separate fields, items and lines. */
    static String plain(String text) {
        return text.replace('\t', ' ').replace('\n', ' ').replace(Recorder.ITEM_SEPARATOR, ' ');
    }
}
