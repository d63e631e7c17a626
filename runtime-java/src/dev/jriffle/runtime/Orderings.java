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
    private static final int CONTEXT_CHARS = 20;

    /** The subject of a choice that is no map or collection. */
    public interface Subject {
        Object[] inOrder(long order);
    }

    private Orderings() {}

    /** Two fields of a record's line, which are empty for a subject that cannot be shown. */
    static String both(Object subject, long order, ThreadState thread) {
        if (subject == null) {
            return "\t";
        }
        try {
            Object[] stock = walk(subject, Order.STOCK, thread);
            Object[] changed = walk(subject, order, thread);
            int start = firstShown(stock, changed);
            String[] stockNames = names(stock, start, stock);
            String[] changedNames = names(changed, start, stock);
            String[] shown = Arrays.copyOf(stockNames, stockNames.length + changedNames.length);
            System.arraycopy(changedNames, 0, shown, stockNames.length, changedNames.length);
            return list(stockNames, start, stock.length, shown) + "\t" + list(changedNames, start, changed.length, shown);
        } catch (RuntimeException e) {
            // Another thread changed it meanwhile.
            return "\t";
        }
    }

    /** Long orders are shown from where they differ. */
    private static int firstShown(Object[] stock, Object[] changed) {
        int most = Math.min(stock.length, changed.length);
        int same = 0;
        while (same < most && stock[same] == changed[same]) {
            same++;
        }
        return same == most || most <= SHOWN_ITEMS ? 0 : same;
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

    private static String[] names(Object[] items, int start, Object[] stock) {
        String[] names = new String[Math.min(items.length - start, SHOWN_ITEMS)];
        for (int i = 0; i < names.length; i++) {
            names[i] = nameOf(items[start + i], stock);
        }
        return names;
    }

    private static String list(String[] names, int start, int total, String[] shown) {
        StringBuilder list = new StringBuilder();
        if (start > 0) {
            list.append("... ").append(start).append(" in the same order").append(Recorder.ITEM_SEPARATOR);
        }
        for (String name : names) {
            list.append(plain(shortened(name, shown))).append(Recorder.ITEM_SEPARATOR);
        }
        if (total > start + names.length) {
            list.append("... ").append(total - start - names.length).append(" more").append(Recorder.ITEM_SEPARATOR);
        }
        return list.toString();
    }

    /** Keeps the part of a long name that tells it from the most similar of the others. */
    private static String shortened(String name, String[] others) {
        if (name.length() <= SHOWN_CHARS) {
            return name;
        }
        int longest = 0;
        for (String other : others) {
            int same = 0;
            while (same < Math.min(name.length(), other.length()) && name.charAt(same) == other.charAt(same)) {
                same++;
            }
            longest = name.equals(other) ? longest : Math.max(longest, same);
        }
        int from = longest < SHOWN_CHARS - CONTEXT_CHARS ? 0 : longest - CONTEXT_CHARS;
        int to = Math.min(name.length(), from + SHOWN_CHARS);
        return (from > 0 ? "..." : "") + name.substring(from, to) + (to < name.length() ? "..." : "");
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
