package dev.jriffle.reduce;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The cases that the Rust engine runs too. The file explains its columns. */
class VectorsTest {
    static Stream<String> vectors() throws IOException {
        return Files.readAllLines(Paths.get("../tests/data/reduce-vectors.txt")).stream()
                .filter(line -> !line.startsWith("#"));
    }

    private static List<Integer> numbers(String column) {
        return Arrays.stream(column.split(" ")).filter(n -> !n.isEmpty()).map(Integer::valueOf).collect(toList());
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void givesTheSameResultInTheSameNumberOfRuns(String vector) {
        String[] columns = vector.split("\\|");
        List<Integer> input = IntStream.rangeClosed(1, numbers(columns[0]).get(0)).boxed().collect(toList());
        List<Integer> needed = numbers(columns[1]);
        int modulus = numbers(columns[2]).get(0);
        int[] runs = {0};
        List<Integer> reduced = DeltaDebug.ddmin(input, list -> {
            runs[0]++;
            if (sum(list) % modulus != sum(input) % modulus) {
                return Outcome.UNRESOLVED;
            }
            return list.containsAll(needed) ? Outcome.FAIL : Outcome.PASS;
        });
        assertEquals(numbers(columns[3]), reduced);
        assertEquals(numbers(columns[4]).get(0), runs[0]);
    }

    private static long sum(List<Integer> list) {
        return list.stream().mapToLong(Integer::longValue).sum();
    }
}
