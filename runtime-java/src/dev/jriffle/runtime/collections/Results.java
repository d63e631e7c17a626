package dev.jriffle.runtime.collections;

import java.util.Arrays;
import java.util.stream.Stream;

/** Hooks for methods that return an array. None changes the array that it is given. */
public final class Results {
    private Results() {}

    /** For arrays whose stock order repeats from run to run. */
    public static Object[] byName(Object[] stock, String api) {
        return shuffled(stock, ArrayChoice.BY_NAME, api);
    }

    /** For arrays whose stock order does not repeat. */
    public static Object[] bySortedName(Object[] stock, String api) {
        return shuffled(stock, ArrayChoice.BY_SORTED_NAME, api);
    }

    /** Arrays of one length get one order, so that they can still be paired by index. */
    public static Object[] byPosition(Object[] stock, String api) {
        return shuffled(stock, ArrayChoice.BY_POSITION, api);
    }

    /** For arrays that often hold two items. An odd seed turns them round, so that any two do get swapped. */
    public static Object[] swapping(Object[] stock, String api) {
        return shuffled(stock, ArrayChoice.SWAPPING, api);
    }

    /**
     * Programs pair these by index with {@code getAnnotatedExceptionTypes}, whose order is specified.
     * So {@code stable2} and {@code full2} leave them alone unless they are asked for. The other modes must keep their orders.
     */
    public static Object[] exceptionTypes(Object[] stock, String api) {
        return Choices.followsInsertion() && !Choices.isOptedIn(api) ? stock : byPosition(stock, api);
    }

    public static Object[] byNameAfterFirst(Object[] stock, String api) {
        Object[] rest = byName(Arrays.copyOfRange(stock, 1, stock.length), api);
        Object[] result = stock.clone();
        System.arraycopy(rest, 0, result, 1, rest.length);
        return result;
    }

    /** Keeps the rows in place. */
    public static Object[][] eachRowByName(Object[][] stock, String api) {
        Object[][] result = stock.clone();
        for (int row = 0; row < result.length; row++) {
            result[row] = byName(result[row], api);
        }
        return result;
    }

    /** What the caller has set, the caller gets back. */
    public static Object[] bySortedNameUnlessSet(Object[] stock, boolean setByCaller, String api) {
        return setByCaller ? stock : bySortedName(stock, api);
    }

    public static Stream<?> streamBySortedName(Stream<?> stock, String api) {
        return Choices.isOn() ? Arrays.stream(bySortedName(stock.toArray(), api)) : stock;
    }

    private static Object[] shuffled(Object[] stock, int way, String api) {
        if (stock == null || stock.length < 2 || !Choices.isOn()) {
            return stock;
        }
        ArrayChoice choice = new ArrayChoice(stock, way);
        return Choices.forResult(api, choice, Choices.drawsAnew() ? Ranking.summary(stock) : 0);
    }
}
