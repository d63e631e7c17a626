package dev.jriffle.runtime.collections;

import java.util.Arrays;

/** An array, and the way in which an order rearranges it. */
final class ArrayChoice implements Orderings.Subject {
    static final int BY_NAME = 0;
    static final int BY_SORTED_NAME = 1;
    static final int BY_POSITION = 2;
    /** As by position, but where {@link Choices#swapsPairs}, every order but the stock one turns the array round. */
    static final int SWAPPING = 3;

    private final Object[] stock;
    private final int way;

    ArrayChoice(Object[] stock, int way) {
        this.stock = stock;
        this.way = way;
    }

    boolean isSwapping() {
        return way == SWAPPING;
    }

    @Override
    public Object[] inOrder(long order) {
        if (order == Order.STOCK) {
            return stock;
        }
        if (way == BY_SORTED_NAME || (way == BY_NAME && !Order.isReverse(order))) {
            return Ranking.sorted(stock, order);
        }
        Object[] result = Arrays.copyOf(stock, stock.length);
        Order.arrange(result, result.length, isSwapping() && Choices.swapsPairs() ? Order.REVERSE : order);
        return result;
    }
}
