package dev.jriffle.conductor;

import static dev.jriffle.conductor.Beats.beat;
import static dev.jriffle.conductor.Beats.waitForBeat;
import static dev.jriffle.conductor.Scripts.mentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

class Junit5Test {
    @ExtendWith(ConductorExtension.class)
    static class Bounded {
        BlockingQueue<Integer> queue;

        @BeforeEach
        void create() {
            queue = new ArrayBlockingQueue<>(1);
        }

        @Threaded
        void producer() throws InterruptedException {
            queue.put(42);
            queue.put(17);
            assertEquals(1, beat());
        }

        @Threaded
        private void consumer() throws InterruptedException {
            waitForBeat(1);
            assertEquals(42, queue.take());
            assertEquals(17, queue.take());
        }

        @RepeatedTest(40)
        void endsEmpty() {
            assertEquals(1, beat());
            assertTrue(queue.isEmpty());
        }
    }

    static class Unbounded extends Bounded {
        @BeforeEach
        @Override
        void create() {
            queue = new LinkedBlockingQueue<>();
        }
    }

    @ExtendWith(ConductorExtension.class)
    static class Misused {
        @Test
        @Repeat(2)
        void test() {}
    }

    @Test
    void repetitionsRunSideBySide() {
        assertEquals(40, run(Bounded.class).getTestsSucceededCount());
    }

    @Test
    void aThreadsFailureFailsTheTest() {
        TestExecutionSummary summary = run(Unbounded.class);
        assertEquals(40, summary.getTestsFailedCount());
        mentions(summary.getFailures().get(0).getException(), "\"producer\" failed at beat 0", "timeline:");
    }

    @Test
    void repeatPointsToRepeatedTest() {
        mentions(run(Misused.class).getFailures().get(0).getException(), "@RepeatedTest");
    }

    private static TestExecutionSummary run(Class<?> testClass) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        String parallel = "junit.jupiter.execution.parallel.";
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(testClass))
                .configurationParameter(parallel + "enabled", "true")
                .configurationParameter(parallel + "mode.default", "concurrent")
                .configurationParameter(parallel + "config.strategy", "fixed")
                .configurationParameter(parallel + "config.fixed.parallelism", "4")
                .build(), listener);
        return listener.getSummary();
    }
}
