package dev.jriffle.reduce;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Shrinks a list that makes a test fail.
 *
 * <pre>{@code
 * DeltaDebug.ddmin(Arrays.asList(1, 2, 3, 4),
 *         list -> list.contains(1) && list.contains(3) ? Outcome.FAIL : Outcome.PASS); // [1, 3]
 * }</pre>
 */
public final class DeltaDebug {
    private DeltaDebug() {}

    /**
     * Returns items of {@code input}, in their order, that still fail and from which no single chunk can be dropped.
     *
     * <p>The harness runs on the calling thread, never twice on the same items, and its exceptions pass through.
     * The input is not changed.
     *
     * @throws IllegalArgumentException if the whole input does not fail, or if chunks do not add up to what was split
     */
    public static <T> List<T> ddmin(List<T> input, TestHarness<T> harness) {
        Objects.requireNonNull(input, "input");
        Objects.requireNonNull(harness, "harness");
        return new Reduction<>(new ArrayList<>(input), harness).run();
    }

    /** The input's items from {@code start} up to {@code end}. */
    private static final class Chunk {
        final int start;
        final int end;

        Chunk(int start, int end) {
            this.start = start;
            this.end = end;
        }
    }

    private static final class Reduction<T> {
        private final List<T> input;
        private final TestHarness<T> harness;
        /** By position, since items need not have a useful equals. */
        private final Map<BitSet, Outcome> known = new HashMap<>();

        Reduction(List<T> input, TestHarness<T> harness) {
            this.input = input;
            this.harness = harness;
        }

        List<T> run() {
            List<Chunk> kept = Arrays.asList(new Chunk(0, input.size()));
            Outcome whole = test(kept);
            if (whole != Outcome.FAIL) {
                throw new IllegalArgumentException("the whole input must FAIL, but the harness says " + whole);
            }
            List<Chunk> finer = split(kept);
            do {
                kept = new Search<>(finer, chunks -> test(chunks) == Outcome.FAIL).run();
                finer = split(kept);
            } while (finer.size() > kept.size());
            return items(positions(kept));
        }

        private List<Chunk> split(List<Chunk> chunks) {
            List<Chunk> finer = new ArrayList<>();
            for (Chunk chunk : chunks) {
                List<T> items = input.subList(chunk.start, chunk.end);
                if (items.size() == 1) {
                    finer.add(chunk);
                } else if (!items.isEmpty()) {
                    List<T> joined = new ArrayList<>();
                    for (List<T> part : harness.split(new ArrayList<>(items))) {
                        int start = chunk.start + joined.size();
                        if (joined.addAll(part)) {
                            finer.add(new Chunk(start, start + part.size()));
                        }
                    }
                    if (!joined.equals(items)) {
                        throw new IllegalArgumentException("split must return every item once, in order");
                    }
                }
            }
            return finer;
        }

        private Outcome test(List<Chunk> chunks) {
            return known.computeIfAbsent(positions(chunks),
                    positions -> Objects.requireNonNull(harness.run(items(positions)), "the harness returned null"));
        }

        private static BitSet positions(List<Chunk> chunks) {
            BitSet positions = new BitSet();
            chunks.forEach(chunk -> positions.set(chunk.start, chunk.end));
            return positions;
        }

        private List<T> items(BitSet positions) {
            List<T> items = new ArrayList<>();
            positions.stream().forEach(position -> items.add(input.get(position)));
            return items;
        }
    }
}
