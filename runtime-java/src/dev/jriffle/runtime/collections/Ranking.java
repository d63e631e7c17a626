package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Mix;
import java.io.File;
import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/**
 * Orders items by their names and the seed, whatever order they came in. Two arrays therefore agree
 * on the items that they share, as {@code getFields} and {@code getDeclaredFields} do on a real JDK.
 */
final class Ranking implements Comparable<Ranking> {
    private final Object item;
    private final long order;
    private final String name;
    private final long rank;

    private Ranking(Object item, long order) {
        this.item = item;
        this.order = order;
        name = nameOf(item);
        rank = rankOf(name);
    }

    static Object[] sorted(Object[] stock, long order) {
        Ranking[] rankings = new Ranking[stock.length];
        for (int i = 0; i < stock.length; i++) {
            rankings[i] = new Ranking(stock[i], order);
        }
        Arrays.sort(rankings);
        Object[] result = stock.clone();
        for (int i = 0; i < result.length; i++) {
            result[i] = rankings[i].item;
        }
        return result;
    }

    /** A number that depends on the names but not on their order. */
    static int summary(Object[] items) {
        int sum = 0;
        for (Object item : items) {
            sum += nameOf(item).hashCode();
        }
        return sum;
    }

    @Override
    public int compareTo(Ranking other) {
        int byName = compare(rank, name, other.rank, other.name);
        if (byName != 0) {
            return byName;
        }
        String mine = signatureOf(item);
        String theirs = signatureOf(other.item);
        return compare(rankOf(mine), mine, rankOf(theirs), theirs);
    }

    private long rankOf(String text) {
        return Order.isReverse(order) ? 0 : Mix.of(order, text);
    }

    private static int compare(long rank, String text, long otherRank, String otherText) {
        return rank != otherRank ? Long.compare(rank, otherRank) : otherText.compareTo(text);
    }

    /** Calls no code of the program's, so other kinds of item have no name and keep their places. */
    static String nameOf(Object item) {
        if (item instanceof Member) {
            return ((Member) item).getName();
        } else if (item instanceof String || item instanceof Locale || item instanceof File) {
            return item.toString();
        } else if (item instanceof Class<?>) {
            return ((Class<?>) item).getName();
        } else if (item instanceof Annotation) {
            return ((Annotation) item).annotationType().getName();
        } else if (item instanceof Path) {
            return String.valueOf(((Path) item).getFileName());
        } else if (item instanceof Object[] && ((Object[]) item).length > 0) {
            return nameOf(((Object[]) item)[0]);
        }
        return "";
    }

    /** Tells overloads, bridges and hidden members apart. */
    private static String signatureOf(Object item) {
        StringBuilder signature = new StringBuilder();
        if (item instanceof Executable) {
            for (Class<?> parameter : ((Executable) item).getParameterTypes()) {
                signature.append(parameter.getName()).append(',');
            }
        }
        if (item instanceof Method) {
            signature.append(')').append(((Method) item).getReturnType().getName());
        }
        if (item instanceof Member) {
            signature.append(' ').append(((Member) item).getDeclaringClass().getName());
        }
        return signature.toString();
    }
}
