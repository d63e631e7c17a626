package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Recorder;
import dev.jriffle.runtime.wire.Line;
import java.io.File;
import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Writes a choice's stock and changed orders down, without calling the items' own {@code toString}. */
public final class Orderings implements Recorder.Details {
    private static final int SHOWN_ITEMS = 12;
    private static final int SHOWN_CHARS = 60;
    private static final int CONTEXT_CHARS = 20;

    private final String api;
    private final Object subject;
    private final long order;

    /** The subject of a choice that is no map or collection. */
    public interface Subject {
        Object[] inOrder(long order);
    }

    /** @param subject a map, a collection or a {@link Subject}; null for one that cannot be shown */
    Orderings(String api, Object subject, long order) {
        this.api = api;
        this.subject = subject;
        this.order = order;
    }

    @Override
    public void identify(Line line) {
        Origins.describe(api, subject, line);
    }

    @Override
    public void show(Line line) {
        if (subject == null) {
            return;
        }
        try {
            Object[] stock = walk(subject, Order.STOCK);
            Object[] changed = walk(subject, order);
            int start = firstShown(stock, changed);
            String[] stockNames = names(stock, start, stock);
            String[] changedNames = names(changed, start, stock);
            String[] shown = Arrays.copyOf(stockNames, stockNames.length + changedNames.length);
            System.arraycopy(changedNames, 0, shown, stockNames.length, changedNames.length);
            line.stock(list(stockNames, start, stock.length, shown)).varied(list(changedNames, start, changed.length, shown));
        } catch (RuntimeException e) {
            // Another thread changed it meanwhile.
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

    private static Object[] walk(Object subject, long order) {
        if (subject instanceof Subject) {
            return ((Subject) subject).inOrder(order);
        }
        ThreadOrders thread = ThreadOrders.current();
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

    private static String[] list(String[] names, int start, int total, String[] shown) {
        List<String> list = new ArrayList<>();
        if (start > 0) {
            list.add("... " + start + " in the same order");
        }
        for (String name : names) {
            list.add(shortened(name, shown));
        }
        if (total > start + names.length) {
            list.add("... " + (total - start - names.length) + " more");
        }
        return list.toArray(new String[0]);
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
}
