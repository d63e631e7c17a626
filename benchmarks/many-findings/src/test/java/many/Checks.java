package many;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.reflect.Field;
import java.util.*;

/** What the generated tests do. All but the first depend on an order. */
final class Checks {
    private Checks() {}

    static final class Point {
        public int x;
        public int y;
    }

    static void correct(int number) {
        assertEquals(number - 1, new HashSet<>(Arrays.asList(number, -1)).stream().mapToInt(n -> n).sum());
    }

    static void fields(int number) {
        StringBuilder names = new StringBuilder().append(number);
        for (Field field : Point.class.getDeclaredFields()) {
            names.append(field.getName());
        }
        assertEquals(number + "xy", names.toString());
    }

    static void json(int number) throws JsonProcessingException {
        Point point = new Point();
        point.x = number;
        assertEquals("{\"x\":" + number + ",\"y\":0}", new ObjectMapper().writeValueAsString(point));
    }
}
