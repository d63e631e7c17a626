import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/** A test that passes only because of the order in which one JDK happens to walk a HashMap. */
public final class QueryStringTest {
    private QueryStringTest() {}

    static String queryString(Map<String, String> parameters) {
        StringJoiner query = new StringJoiner("&");
        for (Map.Entry<String, String> parameter : parameters.entrySet()) {
            query.add(parameter.getKey() + "=" + parameter.getValue());
        }
        return query.toString();
    }

    public static void main(String[] args) {
        Map<String, String> parameters = new HashMap<>();
        parameters.put("q", "riffle");
        parameters.put("page", "2");
        parameters.put("lang", "en");

        String expected = "q=riffle&page=2&lang=en";
        String actual = queryString(parameters);
        if (!actual.equals(expected)) {
            System.out.println("FAIL: expected " + expected + " but was " + actual);
            System.exit(1);
        }
        System.out.println("PASS: " + actual);
    }
}
