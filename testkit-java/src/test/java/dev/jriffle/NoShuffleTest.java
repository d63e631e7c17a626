package dev.jriffle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class NoShuffleTest {
    @NoShuffle
    static class Base {
        @NoShuffle("a golden file")
        void method() {}
    }

    static class Derived extends Base {}

    @Test
    void isVisibleAtRunTimeOnMethodsAndSubclasses() throws Exception {
        assertTrue(Derived.class.isAnnotationPresent(NoShuffle.class));
        assertEquals("a golden file", Base.class.getDeclaredMethod("method").getAnnotation(NoShuffle.class).value());
    }
}
