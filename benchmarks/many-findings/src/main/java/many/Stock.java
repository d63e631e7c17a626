package many;

import java.util.HashMap;
import java.util.Map;

/** Main code whose map many tests print, each at its own line. */
final class Stock {
    private Stock() {}

    static Map<String, Integer> amounts(int number) {
        Map<String, Integer> amounts = new HashMap<>();
        amounts.put("a", number);
        amounts.put("b", 0);
        return amounts;
    }
}
