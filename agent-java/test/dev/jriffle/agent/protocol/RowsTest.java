package dev.jriffle.agent.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RowsTest {
    @Test
    void plainArgumentsMakeTheRow() {
        Object[] plain = {"", 1L, 'c', null, TimeUnit.DAYS, String.class};
        assertTrue(Rows.prefersArguments(plain));
        assertEquals("(empty), 1, c, null, DAYS, java.lang.String", Rows.ofArguments(plain));
        assertFalse(Rows.prefersArguments(new Object[] {"a", new Object()}));
    }

    @Test
    void aSetIsLeftOutSinceItsTextChangesWithTheExecution() {
        Object[] arguments = {Collections.singleton(1), "a"};
        assertTrue(Rows.prefersArguments(arguments));
        assertEquals("a", Rows.ofArguments(arguments));
    }

    @Test
    void aDisplayNameLosesItsIndexAndItsIdentityHashes() {
        assertEquals("a.Thing, me@abc.org", Rows.ofDisplay("[2] a.Thing@1b6d3586, me@abc.org", null));
        assertEquals("a.B$$Lambda", Rows.ofDisplay("[1] a.B$$Lambda$14/0x0000000800c03000@5e9f23b4", null));
        assertEquals("7 isn't even", Rows.ofDisplay("12: 7 isn't even", "{index}: {0} isn''t even"));
        assertEquals("adds [a: 1]", Rows.ofDisplay("adds [a: 1, #0]", null));
    }

    @Test
    void aRowIsOneShortLineAndLongOnesStillDiffer() {
        assertEquals("a\\u000ab", Rows.shortened("a\nb"));
        String start = String.join("", Collections.nCopies(300, "\u00e9"));
        assertNotEquals(Rows.shortened(start + "a"), Rows.shortened(start + "b"));
        assertTrue(Rows.shortened(start).getBytes(StandardCharsets.UTF_8).length <= 200);
    }
}
