package java.util.stream;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Results;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Answers {@code findAny} with one of a stream's first elements. */
final class ShuffledFindAny {
    /** The stream may be endless. */
    private static final int CANDIDATES = 8;

    private ShuffledFindAny() {}

    static Optional<Object> ofObjects(Stream<?> stream, String api) {
        if (!Choices.isOptedIn(api)) {
            return null;
        }
        Object[] candidates = stream.limit(CANDIDATES).toArray();
        if (candidates.length == 0) {
            return Optional.empty();
        }
        // Selecting a null is specified to throw.
        return Optional.of(Results.swapping(candidates, api)[0]);
    }

    static OptionalInt ofInts(IntStream stream, String api) {
        if (!Choices.isOptedIn(api)) {
            return null;
        }
        Optional<Object> any = ofObjects(stream.boxed(), api);
        return any.isPresent() ? OptionalInt.of((Integer) any.get()) : OptionalInt.empty();
    }

    static OptionalLong ofLongs(LongStream stream, String api) {
        if (!Choices.isOptedIn(api)) {
            return null;
        }
        Optional<Object> any = ofObjects(stream.boxed(), api);
        return any.isPresent() ? OptionalLong.of((Long) any.get()) : OptionalLong.empty();
    }

    static OptionalDouble ofDoubles(DoubleStream stream, String api) {
        if (!Choices.isOptedIn(api)) {
            return null;
        }
        Optional<Object> any = ofObjects(stream.boxed(), api);
        return any.isPresent() ? OptionalDouble.of((Double) any.get()) : OptionalDouble.empty();
    }
}
