package dev.jriffle.agent.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void valuesNest() {
        Json json = new Json().put("a", Arrays.asList(1, true, null)).putIfKnown("b", null).put("c", Collections.singletonMap("d", new Json()));
        assertEquals("{\"a\":[1,true,null],\"c\":{\"d\":{}}}", json.toString());
    }

    @Test
    void noTextCanEndTheStringOrTheLine() {
        assertEquals("{\"\\\"\":\"\\\\\\u0009\\u000a\\u001f\u00e9\"}", new Json().put("\"", "\\\t\n\u001f\u00e9").toString());
    }
}
