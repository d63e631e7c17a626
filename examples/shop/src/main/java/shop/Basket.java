package shop;

import java.util.HashMap;
import java.util.Map;

final class Basket {
    private final Map<String, Integer> amounts = new HashMap<>();

    Basket add(String item) {
        amounts.merge(item, 1, Integer::sum);
        return this;
    }

    int amountOf(String item) {
        return amounts.getOrDefault(item, 0);
    }

    String receipt() {
        return String.join(", ", amounts.keySet());
    }
}
