package dev.jriffle.conductor;

import static dev.jriffle.conductor.Beats.beat;
import static dev.jriffle.conductor.Beats.waitForBeat;
import static dev.jriffle.conductor.Scripts.mentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.Before;
import org.junit.experimental.ParallelComputer;
import org.junit.jupiter.api.Test;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;
import org.junit.runner.RunWith;

class Junit4Test {
    @RunWith(ConductorRunner.class)
    @Repeat(10)
    public static class Queue {
        static final AtomicInteger BODIES = new AtomicInteger();
        private BlockingQueue<Integer> queue;

        @Before
        public void create() {
            queue = new ArrayBlockingQueue<>(1);
        }

        @Threaded
        public void producer() throws InterruptedException {
            queue.put(42);
            queue.put(17);
            assertEquals(1, beat());
        }

        @Threaded
        public void consumer() throws InterruptedException {
            waitForBeat(1);
            assertEquals(42, queue.take());
        }

        @Threaded(tests = "drained")
        public void drainer() throws InterruptedException {
            waitForBeat(2);
            assertEquals(17, queue.take());
        }

        @org.junit.Test
        public void oneLeft() {
            assertEquals(1, beat());
            assertEquals(1, queue.size());
            BODIES.incrementAndGet();
        }

        @org.junit.Test(timeout = 60_000)
        @Repeat(3)
        public void drained() {
            assertEquals(2, beat());
            assertTrue(queue.isEmpty());
            BODIES.incrementAndGet();
        }
    }

    @Test
    void repeatedTestsRunSideBySide() {
        Result result = JUnitCore.runClasses(ParallelComputer.methods(), Queue.class);
        assertEquals(Collections.emptyList(), result.getFailures());
        assertEquals(13, Queue.BODIES.get());
    }

    @RunWith(ConductorRunner.class)
    public static class Slow {
        final Conductor conductor = new Conductor().timeout(Duration.ofMillis(123));

        @Threaded("dozer")
        void sleep() throws InterruptedException {
            Thread.sleep(60_000);
        }

        @org.junit.Test
        @Repeat(5)
        public void test() {
            throw new IllegalStateException("the body must not run");
        }
    }

    @Test
    void aFieldSetsTheTimeoutAndAFailureNamesItsRun() {
        Throwable failure = JUnitCore.runClasses(Slow.class).getFailures().get(0).getException();
        mentions(failure, "timeout after 123 ms", "dozer");
        mentions(failure.getSuppressed()[0], "in run 1 of 5");
    }

    public static class Misspelled extends Queue {
        @Threaded(tests = "draned")
        public void extra() {}
    }

    @Test
    void aThreadForNoTestIsAnError() {
        mentions(JUnitCore.runClasses(Misspelled.class).getFailures().get(0).getException(), "extra", "\"draned\"");
    }
}
