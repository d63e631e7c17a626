package bench;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.HashSet;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** As many correct tests as the property "cases" asks for. */
class CorrectTest {
    static IntStream cases() {
        return IntStream.range(1, 1 + Integer.getInteger("cases", 20));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void sums(int number) {
        assertEquals(3 * number, new HashSet<>(Arrays.asList(number, 2 * number)).stream().mapToInt(n -> n).sum());
    }
}
