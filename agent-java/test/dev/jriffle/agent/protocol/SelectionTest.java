package dev.jriffle.agent.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import dev.jriffle.agent.jvm.Origins;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Line;
import dev.jriffle.runtime.wire.Plan;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SelectionTest {
    /** {@code ROOT NAME}, or a name whose outermost class is its root. */
    private static Subject subject(String text) {
        String name = text.substring(text.indexOf(' ') + 1);
        Subject itsClass = Subject.ofClass("platform", text.split("[ #$]")[0], Subject.classIn(name), null);
        return name.contains("#") ? itsClass.test(name.substring(name.indexOf('#') + 1), "", "") : itsClass;
    }

    /** A space separates the items of each value. */
    private static List<Atom> atoms(String... values) {
        return Plan.parse("all:x=" + String.join(";all:x=", values).replace(' ', Line.ITEM_END)).harness().all("x");
    }

    private static boolean admits(String name, String... patterns) {
        return new Patterns(Arrays.asList(patterns)).admit(subject(name));
    }

    @Test
    void anExpressionIsTriedOnTheWholeMarkedNameAndOnTheRoot() {
        assertTrue(admits("s.Suite x.a.B$In#c$d", "x\\.a\\x01B\\x02In#c\\$d"));
        assertTrue(admits("s.Suite x.a.B$In#c$d", "s\\x01Suite"));
        assertTrue(admits("B#c", "B#c"));
        assertFalse(admits("B#cd", "B#c"));
    }

    @Test
    void anExclusionOutweighsAnInclusion() {
        assertFalse(admits("a.B#c", ".*B.*", "!.*#c"));
        assertTrue(admits("a.B#d", ".*B.*", "!.*#c"));
        assertTrue(admits("a.B#d", "!.*#c"));
    }

    @Test
    void aNamedTestSpeaksOnlyForItsClass() {
        Patterns patterns = new Patterns(Arrays.asList("B#adds\\x20two adds two"));
        assertTrue(patterns.nameTestOf(subject("B")));
        assertFalse(patterns.nameTestOf(subject("C")));
    }

    @Test
    void aListedClassStandsForAllThatRunsInsideIt() {
        NameList list = new NameList(atoms("a.B", "s.Suite", "a.C#d[2]"), "/here");
        for (String name : new String[] {"a.B#c", "a.B$In#c", "s.Suite a.Member#c", "a.C#d"}) {
            assertTrue(list.lists(subject(name)), name);
        }
        assertFalse(list.lists(subject("a.C#e")));
        assertFalse(list.lists(subject("a.C")));
        assertTrue(list.listsPartOf(subject("a.C")));
    }

    @Test
    void anEntryCanBeMeantForOneFolderAndOneOrigin() {
        Subject test = Subject.ofRoot("platform", SelectionTest.class).test("c", "", "");
        String origin = Origins.of(SelectionTest.class);
        for (String place : new String[] {"", "|/here", "||" + origin, "|/here|" + origin}) {
            assertTrue(listed(test, place), place);
        }
        for (String place : new String[] {"|/elsewhere", "||/other", "|/elsewhere|" + origin}) {
            assertFalse(listed(test, place), place);
        }
    }

    private static boolean listed(Subject test, String place) {
        return new NameList(Plan.parse("all:x=" + test.name() + place.replace('|', Line.ITEM_END)).harness().all("x"), "/here").lists(test);
    }

    @Test
    void aPassEndsWhereAStepRepeatsInItsRoot() {
        List<Pass> passes = Pass.cut(atoms("junit4 a.B a.B#c", "junit4 s.Suite a.B#c", "testng a.C a.C", "junit4 a.B a.B#c[1]"));
        assertEquals(2, passes.size());
        assertEquals("[a.B, s.Suite, a.C]", Arrays.toString(passes.get(0).roots().stream().map(root -> root.className).toArray()));
        assertFalse(passes.get(1).lists(subject("a.C#d")));
        assertThrows(IllegalArgumentException.class, () -> Pass.cut(atoms("junit4 a.B")));
    }

    @Test
    void aClassTakesThePlaceOfItsFirstStepAndTiesKeepTheirOrder() {
        Pass pass = Pass.cut(atoms("platform a.C a.C#z", "platform a.B a.B", "platform a.C a.C#y")).get(0);
        List<String> names = Arrays.asList("a.D#x", "a.C#y", "a.B#q", "a.B#p", "a.C");
        assertEquals(Arrays.asList("a.C", "a.B#q", "a.B#p", "a.C#y", "a.D#x"), Pass.<String>sorted(names, name -> pass.placeOf(subject(name))));
    }

    @Test
    void aNameInFreeTextStillParses() {
        assertEquals("a.B#adds (1) _2_[3]", subject("a.B").test("adds [1] #2\n", "[3]", "").name());
    }
}
