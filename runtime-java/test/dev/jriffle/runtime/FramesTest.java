package dev.jriffle.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class FramesTest {
    private static StackTraceElement in(String className) {
        return new StackTraceElement(className, "m", "F.java", 3);
    }

    @Test
    void theSiteIsTheFirstFrameOutsideTheJdkAndJriffle() {
        StackTraceElement[] stack = {in("dev.jriffle.runtime.Recorder"), in("java.util.ShuffledHashMap"), in("java.util.HashMap"), in("a.B"), in("a.C")};
        assertEquals("a.B.m(F.java:3)", Frames.siteOf(stack));
        assertEquals("JDK", Frames.siteOf(Arrays.copyOf(stack, 3)));
        assertArrayEquals(new String[] {"java.util.HashMap.m(F.java:3)", "a.B.m(F.java:3)", "a.C.m(F.java:3)"}, Frames.describe(stack));
    }

    @Test
    void aPrintedFrameFitsInAnAtom() {
        assertEquals("a.B.case _1_ b(Unknown Source)", Frames.print(new StackTraceElement("a.B", "case #1;\tb", null, -1)));
    }

    @Test
    void frameworksAreKnownByTheirPackages() {
        assertTrue(Frames.isFramework(in("org.junit.runners.ParentRunner")));
        assertFalse(Frames.isFramework(in("org.junitpioneer.Retry")));
    }
}
