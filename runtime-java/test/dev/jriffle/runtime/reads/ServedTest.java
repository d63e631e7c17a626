package dev.jriffle.runtime.reads;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import dev.jriffle.runtime.wire.Line;
import dev.jriffle.runtime.wire.Plan;
import org.junit.jupiter.api.Test;

class ServedTest {
    private static Served of(String list) {
        return new Served(Plan.parse("read:serve=" + list.replace('|', Line.ITEM_END) + ";read:record").of("read").all("serve"));
    }

    @Test
    void aValueIsFoundByItsPlaceAndNumber() {
        Served served = of("ENV|System.getenv|a.B|c|B.java|3|7||1|=\u00e9|4||");
        String place = "ENV\tSystem.getenv\ta.B\tc\tB.java\t3\t7\t";
        assertEquals("=\u00e9", served.valueOf(place, 1));
        assertEquals("", served.valueOf(place, 4));
        assertNull(served.valueOf(place, 2));
        assertNull(served.valueOf(place + "HOME", 1));
    }

    @Test
    void aListWithoutAWholePlaceIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> of("ENV|System.getenv|"));
    }

    @Test
    void anyTextSurvivesItsEscapes() {
        String awkward = "a\tb\n\\0041" + Line.ITEM_END + "\uD800\u00e9";
        assertEquals("a\\0009b\\000a\\005c0041\\001f\\d800\u00e9", Reads.escape(awkward));
        assertEquals(awkward, Reads.unescape(Reads.escape(awkward)));
    }
}
