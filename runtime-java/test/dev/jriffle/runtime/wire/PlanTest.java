package dev.jriffle.runtime.wire;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanTest {
    private static Settings of(String plan) {
        return Plan.parse(plan).of("k");
    }

    private static String complaint(String plan) {
        return assertThrows(IllegalArgumentException.class, () -> Plan.parse(plan)).getMessage();
    }

    @Test
    void aSettingIsSplitAtItsFirstEqualsSign() {
        Atom atom = of("k:undo=system property a=b@c#1\ta.B#c").get("undo");
        assertEquals("system property a=b@c#1", atom.value());
        assertEquals("a.B#c", atom.during);
        assertFalse(atom.hasSite());
    }

    @Test
    void aSiteHasAValueOnlyAfterItsCalls() {
        Settings settings = of("k:A@a.B.c=d(B.java:3);k:nextInt(500)@a.B.c#2=x=y");
        assertEquals("", settings.chosen("A@a.B.c=d(B.java:3)", 9, "").value());
        assertEquals("x=y", settings.chosen("nextInt(500)@a.B.c", 2, "").value());
        assertEquals(2, settings.calls().size());
        assertTrue(settings.mentions("nextInt(500)"));
        assertFalse(settings.mentions("nextInt"));
    }

    @Test
    void callsAreNumbersAndRanges() {
        Settings settings = of("k:A@s#1,5-7;k:A@s#9");
        int[] chosen = IntStream.range(1, 12).filter(call -> settings.chosen("A@s", call, "") != null).toArray();
        assertArrayEquals(new int[] {1, 5, 6, 7, 9}, chosen);
        for (String calls : new String[] {"", "0", "3-2", "1,", "x", "1-4000000000", "16777217"}) {
            assertTrue(complaint("k:A@s#" + calls).contains("calls are numbered from 1"), calls);
        }
    }

    @Test
    void anAtomForTheRunningTestGoesBeforeOneForEach() {
        for (String plan : new String[] {"k:A@s#1=each;k:A@s#1=own\tT#a", "k:A@s#1=own\tT#a;k:A@s#1=each"}) {
            assertEquals("own", of(plan).chosen("A@s", 1, "T#a").value());
            assertEquals("each", of(plan).chosen("A@s", 1, "T#b").value());
        }
        assertNull(of("k:A@s#1\tT#a").chosen("A@s", 1, "T#b"));
    }

    @Test
    void twoSemicolonsStandForOne() {
        assertEquals(Arrays.asList("a;b", "c;", "d"), of("k:x=a;;b;k:x=c;;;k:x=d;").values("x"));
    }

    @Test
    void aFileMayHaveAByteOrderMarkAndAnyLineEnds(@TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("a plan"), "\uFEFFk:x=\u00e9;1\r\n\r\nk:x=2".getBytes(StandardCharsets.UTF_8));
        assertEquals(Arrays.asList("\u00e9;1", "2"), of("@" + file).values("x"));
        assertEquals("2", of("@" + file).get("x").value());
        assertTrue(complaint("@" + folder.resolve("absent")).contains("absent"));
    }

    @Test
    void anEntryNeedsAKindAndAnAtom() {
        for (String entry : new String[] {"id=stable-1", ":only", "k:"}) {
            assertEquals("bad entry " + entry + " of -Djriffle.plan: expected KIND:ATOM", complaint("k:a;" + entry));
        }
    }

    @Test
    void anIdIsAModeAndASeedOfEitherSign() {
        assertEquals("stable", of("k:id=stable--7").mode());
        assertEquals(-7, of("k:id=stable--7").seed());
        assertEquals(-1, of("k:id=full-18446744073709551615").seed());
        assertEquals(3, Plan.parse("test-order:id=test-order-3").of("test-order").seed());
        for (String id : new String[] {"42", "stable-", "stable-0x10", "stable-18446744073709551616"}) {
            assertThrows(IllegalArgumentException.class, () -> of("k:id=" + id).seed(), id);
        }
    }

    @Test
    void theReceiptIsTheFirstIdOnceEveryKindWithAnIdIsServed() {
        Plan plan = Plan.parse("idle:option=1;z:id=z-1;a:id=a-2");
        plan.serve("z");
        assertNull(plan.receipt());
        assertEquals("a-2", plan.unserved().value());
        plan.serve("a");
        assertEquals("z-1", plan.receipt());
        assertNull(Plan.parse("").receipt());
    }

    @Test
    void aPropertyYieldsToThePlanAndIsNamedInAComplaint() {
        Settings settings = of("k:given=plan");
        settings.addShorthand("given", "java.version");
        settings.addShorthand("taken", "java.version");
        settings.addShorthand("absent", "no.such.property");
        assertEquals("plan", settings.get("given").value());
        assertFalse(settings.has("absent"));
        assertEquals("bad -Djava.version=" + System.getProperty("java.version") + ": why", settings.get("taken").malformed("why").getMessage());
    }
}
