package bench;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Walks of a HashMap with random string keys, so that its chains are as long as in real use. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Thread)
public class Iteration {
    private final Map<String, Integer> small = filled(16);
    private final Map<String, Integer> large = filled(1000);
    private final Map<Key, Integer> byKey = new HashMap<>();
    private final Key key = new Key();
    private final Map<String, Integer> byName = new HashMap<>();
    private final String name = new String("name");

    public Iteration() {
        byKey.put(key, 1);
        byName.put(name, 1);
    }

    @State(Scope.Thread)
    public static class Drained {
        private final Map<String, Integer> entries = filled(10_000);
        Map<String, Integer> map;

        public Drained() {}

        @Setup(Level.Invocation)
        public void refill() {
            map = new HashMap<>(entries);
        }
    }

    private static final class Key {
        @Override
        public int hashCode() {
            return 7;
        }

        @Override
        public boolean equals(Object other) {
            return other == this;
        }
    }

    static Map<String, Integer> filled(int size) {
        Random random = new Random(size);
        Map<String, Integer> map = new HashMap<>();
        while (map.size() < size) {
            map.put(Long.toHexString(random.nextLong()), map.size());
        }
        return map;
    }

    private static int sum(Map<String, Integer> map) {
        int sum = 0;
        for (Map.Entry<String, Integer> entry : map.entrySet()) {
            sum += entry.getValue();
        }
        return sum;
    }

    @Benchmark
    public int iterate16() {
        return sum(small);
    }

    @Benchmark
    public int iterate1000() {
        return sum(large);
    }

    @Benchmark
    public int drain10000(Drained drained) {
        int sum = 0;
        while (!drained.map.isEmpty()) {
            Iterator<Integer> values = drained.map.values().iterator();
            sum += values.next();
            values.remove();
        }
        return sum;
    }

    @Benchmark
    public Integer getByOwnKeyClass() {
        return byKey.get(key);
    }

    @Benchmark
    public Integer getByString() {
        return byName.get(name);
    }
}
