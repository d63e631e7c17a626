package dev.jriffle.runtime.collections;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import dev.jriffle.runtime.Mix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OrderTest {
    private static final int SEEDS = 2000;

    @BeforeAll
    static void prepare() {
        Order.prepareAll(1);
    }

    private static List<Integer> arranged(int count, long order) {
        Integer[] items = IntStream.range(0, count).boxed().toArray(Integer[]::new);
        Order.arrange(items, count, order);
        return Arrays.asList(items);
    }

    @Test
    void everyOrderVisitsEachSlotOnce() {
        for (int count : new int[] {1, 2, 3, 63, 64, 65, 1000}) {
            for (int seed = 0; seed < 50; seed++) {
                assertEquals(count, new TreeSet<>(arranged(count, Order.seeded(Mix.of(1, seed)))).size());
            }
        }
    }

    @Test
    void reverseIsTheOppositeOfForward() {
        List<Integer> stock = IntStream.range(0, 200).boxed().collect(Collectors.toList());
        assertEquals(stock, arranged(200, Order.FORWARD));
        Collections.reverse(stock);
        assertEquals(stock, arranged(200, Order.REVERSE));
    }

    @Test
    void aboutHalfOfAllSeedsSwapAnyPair() {
        for (int[] pair : new int[][] {{0, 1}, {5, 40}, {3, 67}, {64, 199}}) {
            long swaps = IntStream.range(0, SEEDS).mapToObj(seed -> arranged(200, Order.seeded(Mix.of(2, seed))))
                    .filter(order -> order.indexOf(pair[0]) > order.indexOf(pair[1])).count();
            assertEquals(0.5, (double) swaps / SEEDS, 0.05, Arrays.toString(pair));
        }
    }

    @Test
    void theShortcutForAChainOfTwoAgreesWithTheRanks() {
        for (int seed = 0; seed < SEEDS; seed++) {
            long order = seed == 0 ? Order.REVERSE : Order.seeded(Mix.of(3, seed));
            int first = (int) Mix.of(4, seed);
            int second = seed % 3 == 0 ? first : (int) Mix.of(5, seed);
            assertEquals(Order.chainRank(order, first, 0) > Order.chainRank(order, second, 1), Order.swapsPair(order, first, second));
            assertEquals(9, Order.chainPosition(order, Order.chainRank(order, first, 9)));
        }
    }

    @Test
    void twoArraysAgreeOnTheNamesThatTheyShare() {
        long order = Order.seeded(Mix.of(6, 0));
        List<Object> all = new ArrayList<>(Arrays.asList(Ranking.sorted(new Object[] {"a", "b", "c", "d", "e"}, order)));
        all.removeAll(Arrays.asList("b", "d"));
        assertEquals(all, Arrays.asList(Ranking.sorted(new Object[] {"e", "c", "a"}, order)));
        assertArrayEquals(new Object[] {"c", "b", "a"}, Ranking.sorted(new Object[] {"b", "c", "a"}, Order.REVERSE));
    }
}
