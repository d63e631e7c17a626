package dev.jriffle.agent.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class FailuresTest {
    @Test
    void aTextIsCutBetweenItsCharacters() {
        assertEquals("abc", Failures.capped("abc", 3));
        assertEquals("a...", Failures.capped("a\uD83D\uDE00bcd", 8));
    }

    @Test
    void aDeepStackDoesNotCrowdOutTheRootCause() {
        Exception outer = new Exception("outer", new IllegalStateException("root"));
        outer.setStackTrace(Collections.nCopies(5000, new StackTraceElement("a.B", "c", "B.java", 1)).toArray(new StackTraceElement[0]));
        String trace = Failures.trace(outer);
        assertTrue(trace.contains("Caused by: java.lang.IllegalStateException: root"));
        assertTrue(trace.length() <= 16384);
    }

    @Test
    void causesInACircleAndAMessageThatThrowsAreDescribed() {
        @SuppressWarnings("serial")
        Exception mute = new Exception() {
            @Override
            public String getMessage() {
                throw new IllegalStateException();
            }
        };
        mute.initCause(new Exception("inner", mute));
        String trace = Failures.trace(mute);
        assertTrue(trace.contains("(getMessage threw java.lang.IllegalStateException)"));
        assertEquals(2, trace.split("Caused by: ").length);
    }
}
