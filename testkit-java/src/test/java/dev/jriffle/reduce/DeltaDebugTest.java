package dev.jriffle.reduce;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class DeltaDebugTest {
    private static final List<Integer> EIGHT = asList(1, 2, 3, 4, 5, 6, 7, 8);

    private static Outcome oneAndThree(List<Integer> list) {
        return list.contains(1) && list.contains(3) ? Outcome.FAIL : Outcome.PASS;
    }

    private static TestHarness<Integer> chunkedBy(Function<List<Integer>, List<List<Integer>>> split) {
        return new TestHarness<Integer>() {
            @Override
            public Outcome run(List<Integer> candidate) {
                return oneAndThree(candidate);
            }

            @Override
            public List<List<Integer>> split(List<Integer> items) {
                return split.apply(items);
            }
        };
    }

    private static List<List<Integer>> halves(List<Integer> items) {
        return asList(items.subList(0, items.size() / 2), items.subList(items.size() / 2, items.size()));
    }

    @Test
    void chunksAreSplitForAsLongAsTheHarnessCutsThem() {
        assertEquals(asList(1, 3), DeltaDebug.ddmin(EIGHT, chunkedBy(DeltaDebugTest::halves)));
        TestHarness<Integer> pairs = chunkedBy(items -> items.size() > 2 ? halves(items) : singletonList(items));
        assertEquals(asList(1, 2, 3, 4), DeltaDebug.ddmin(EIGHT, pairs));
    }

    @Test
    void chunksThatLoseItemsAreRefused() {
        TestHarness<Integer> lossy = chunkedBy(items -> singletonList(items.subList(1, items.size())));
        assertThrows(IllegalArgumentException.class, () -> DeltaDebug.ddmin(EIGHT, lossy));
    }

    @Test
    void anInputThatDoesNotFailIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> DeltaDebug.ddmin(asList(1, 2), DeltaDebugTest::oneAndThree));
        assertThrows(NullPointerException.class, () -> DeltaDebug.ddmin(EIGHT, list -> null));
    }

    @Test
    void aHarnessThatAlwaysFailsLeavesNothing() {
        assertEquals(emptyList(), DeltaDebug.ddmin(EIGHT, list -> Outcome.FAIL));
        assertEquals(emptyList(), DeltaDebug.ddmin(emptyList(), list -> Outcome.FAIL));
    }

    @Test
    void itemsMayRepeatOrBeNullAndTheHarnessMayChangeItsList() {
        List<String> input = new ArrayList<>(asList("a", null, "a", null, "b", null));
        List<String> reduced = DeltaDebug.ddmin(input, list -> {
            list.removeIf(item -> item != null);
            return list.size() >= 2 ? Outcome.FAIL : Outcome.PASS;
        });
        assertEquals(asList(null, null), reduced);
        assertEquals(6, input.size());
    }
}
