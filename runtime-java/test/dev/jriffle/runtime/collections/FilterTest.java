package dev.jriffle.runtime.collections;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import dev.jriffle.runtime.wire.Plan;
import org.junit.jupiter.api.Test;

class FilterTest {
    private static Filter of(String plan) {
        Filter.knowApis("HashMap,HashSet=HashMap,Class.getFields");
        return Filter.of(Plan.parse(plan).of("k"));
    }

    @Test
    void emptyListsFilterNothing() {
        assertNull(of("k:include=;k:exclude= , "));
    }

    @Test
    void anApiIsSelectedByAnyOfItsNames() {
        Filter filter = of("k:include=HashSet");
        assertTrue(filter.allowsApi("HashMap") && filter.includesByName("HashMap"));
        assertFalse(filter.allowsApi("Class.getFields"));
        assertFalse(of("k:include=HashMap;k:exclude=Class.getFields, HashSet").allowsApi("HashMap"));
    }

    @Test
    void aCallMustMatchBothTheApisAndThePrefixes() {
        Filter filter = of("k:include=HashMap,com.acme;k:exclude=com.acme.Old");
        assertTrue(filter.allows("HashMap", null, "com.acme.New"));
        assertFalse(filter.allows("HashMap", null, "com.acme.Old$1"));
        assertFalse(filter.allows("HashMap", null, "org.other.New"));
        assertFalse(filter.allows("Class.getFields", null, "com.acme.New"));
    }

    @Test
    void aPatternMatchesTheApiOrTheMethodAndOptsNothingIn() {
        Filter filter = of("k:include=/Class.getF.{1%2C9}/,/.*KeySet.iterator/");
        assertTrue(filter.allowsApi("Class.getFields"));
        assertFalse(filter.includesByName("Class.getFields"));
        assertTrue(filter.allows("HashMap", new StackTraceElement("java.util.HashMap$KeySet", "iterator", null, 1), ""));
        assertFalse(filter.allows("HashMap", new StackTraceElement("java.util.HashMap", "forEach", null, 1), ""));
    }

    @Test
    void whatIsNeitherANameNorAPrefixNorAPatternIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> of("k:include=com.acme.*"));
        assertThrows(IllegalArgumentException.class, () -> of("k:exclude=/(/"));
    }
}
