package dev.jriffle.runtime.timing;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import dev.jriffle.runtime.wire.Plan;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DelayPlanTest {
    private static final long MILLI = 1_000_000;

    private static DelayPlan of(long seed, String entries) {
        return new DelayPlan(Plan.parse("timing:id=timing-" + seed + ";" + entries).of("timing"));
    }

    private static int millis(HoldRule rule) {
        return rule == null ? 0 : rule.millis;
    }

    private static String limits(String entries) {
        return of(1, entries).most + " " + of(1, entries).sum;
    }

    /** An x for each that is late of three starts, a point of the test's thread, and one of another. */
    private static String pattern(long seed) {
        DelayPlan plan = of(seed, "");
        DelayAccount account = new DelayAccount();
        int[] roles = {DelayPlan.START, DelayPlan.START, DelayPlan.START, DelayPlan.IN_TEST, DelayPlan.IN_OTHER};
        return IntStream.range(0, 5).mapToObj(i -> plan.drawn("p@m" + i, 1, roles[i], account) != null ? "x" : "-").collect(Collectors.joining());
    }

    @Test
    void eachLimitFollowsTheOtherUnlessItIsGiven() {
        assertEquals("250 750", limits(""));
        assertEquals("1000 3000", limits("timing:max-delay=1000"));
        assertEquals("100 100", limits("timing:max-delay-sum=100"));
        assertEquals("500000 600000", limits("timing:max-delay=500000"));
        for (String wrong : new String[] {"max-delay=0", "max-delay-sum=600001", "task@a.B.c#1=soon", "task@a.B.c#1=9,turn-0", "task@a.B.c#1=9,all"}) {
            assertThrows(IllegalArgumentException.class, () -> limits("timing:" + wrong), wrong);
        }
    }

    @Test
    void theFirstSeedsOfEachBlockHaveFixedPatterns() {
        for (long block : new long[] {0, 100_000, -100_000}) {
            assertEquals("xxx-- ---x- ----x x-x-- -x---", IntStream.rangeClosed(1, 5).mapToObj(seed -> pattern(block + seed)).collect(Collectors.joining(" ")));
        }
        assertTrue(IntStream.range(6, 40).mapToObj(DelayPlanTest::pattern).distinct().count() > 5);
    }

    @Test
    void aTestGetsSixteenDelaysAtMostAndNeighboursDiffer() {
        DelayPlan plan = of(1, "timing:max-delay=80");
        DelayAccount account = new DelayAccount();
        int[] delays = IntStream.range(0, 30).map(i -> millis(plan.drawn("p@m" + i, 1, DelayPlan.START, account))).filter(millis -> millis > 0).toArray();
        assertEquals(16, delays.length);
        assertArrayEquals(new int[] {80, 70, 60, 50, 80}, Arrays.copyOf(delays, 5));
    }

    @Test
    void withOnlyNothingIsLateButWhatIsNamed() {
        DelayPlan plan = of(1, "timing:only;timing:task@m#2=40;timing:thread@m#1");
        assertEquals(0, millis(plan.drawn("task@m", 1, DelayPlan.START, new DelayAccount())));
        assertArrayEquals(new int[] {0, 40, 250}, new int[] {millis(plan.named("task@m", 1, 1, "")), millis(plan.named("task@m", 2, 2, "")), millis(plan.named("thread@m", 1, 1, ""))});
    }

    @Test
    void aHoldForEachThreadCountsThatThreadsOwnVisits() {
        DelayPlan plan = of(1, "timing:only;timing:read@a.B.c/List.get#2=40,turn-3,each,last-first");
        assertEquals(0, millis(plan.named("read@a.B.c/List.get", 2, 1, "")));
        HoldRule rule = plan.named("read@a.B.c/List.get", 7, 2, "");
        assertEquals("40 3 true", rule.millis + " " + rule.turn + " " + rule.isLastFirst);
        assertTrue(plan.namesSiteIn("a.B"));
    }

    @Test
    void holdsWithTurnsShareTheLengthOfOneDelay() {
        DelayAccount account = new DelayAccount();
        assertEquals(250, account.beginTurn(0, 250));
        assertEquals(250, account.beginTurn(30, 250));
        account.endTurn(50);
        account.endTurn(100);
        assertEquals(1150, account.beginTurn(1000, 250));
    }

    @Test
    void delaysThatOverlapCountOnceAndTheSumIsNeverPassed() {
        DelayAccount account = new DelayAccount();
        assertEquals(200 * MILLI, account.spend(0, 200 * MILLI, 300 * MILLI));
        assertEquals(150 * MILLI, account.spend(50 * MILLI, 150 * MILLI, 300 * MILLI));
        assertEquals(50 * MILLI, account.spend(1000 * MILLI, 200 * MILLI, 300 * MILLI));
        account.refund(1010 * MILLI, 1050 * MILLI);
        assertEquals(45 * MILLI, account.spend(2000 * MILLI, 200 * MILLI, 300 * MILLI));
    }
}
