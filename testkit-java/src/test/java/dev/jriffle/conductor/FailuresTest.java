package dev.jriffle.conductor;

import static dev.jriffle.conductor.Scripts.fails;
import static dev.jriffle.conductor.Scripts.mentions;
import static dev.jriffle.conductor.Scripts.patient;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.jriffle.conductor.ConductorFailure.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

class FailuresTest {
    private final Conductor conductor = patient();

    @Test
    void theFirstFailureIsTheCauseAndLaterOnesAreSuppressed() {
        IOException first = new IOException("disk");
        CountDownLatch latch = new CountDownLatch(1);
        conductor.thread("one", () -> {
            conductor.waitForBeat(1);
            throw first;
        });
        conductor.thread("two", () -> {
            conductor.waitForBeat(2);
            fail("later");
        });
        Thread stuck = conductor.thread("stuck", latch::await);
        conductor.whenFinished(() -> fail("must not run"));

        ConductorFailure failure = fails(conductor, Kind.THREAD, "thread \"one\" failed at beat 1: java.io.IOException: disk");
        assertSame(first, failure.getCause());
        assertEquals(1, failure.getSuppressed().length);
        mentions(failure.getSuppressed()[0], "\"two\" failed at beat 2", "later");
        assertEquals(String.join("\n",
                "timeline:",
                "  beat 0",
                "    one    waits for beat 1",
                "    stuck  blocked in CountDownLatch.await",
                "    two    waits for beat 2",
                "  beat 1",
                "    one    failed: java.io.IOException: disk",
                "    stuck  blocked in CountDownLatch.await",
                "    two    waits for beat 2",
                "  beat 2",
                "    stuck  blocked in CountDownLatch.await",
                "    two    failed: org.opentest4j.AssertionFailedError: later",
                ""), failure.getMessage().split("\n\n")[1].replaceAll(" at \\w+\\.java:\\d+", ""));
        assertEnds(stuck);
    }

    @Test
    void aMonitorDeadlockNamesWhoHoldsWhatEvenWhileAThirdThreadRuns() {
        Object left = new StringBuilder();
        Object right = new int[0];
        conductor.thread("a", () -> lockBoth(left, right));
        conductor.thread("b", () -> lockBoth(right, left));
        conductor.thread("busy", () -> {
            conductor.waitForBeat(1);
            while (!Thread.interrupted()) {
                Thread.yield();
            }
        });
        String message = fails(conductor, Kind.DEADLOCK, "deadlock at beat 1", "FailuresTest.lockBoth(").getMessage();
        assertTrue(message.matches("(?s).*\"a\" blocked at FailuresTest.java:\\d+\n"
                + "  wants \\[I@\\w+, held by \"b\"\n  holds java.lang.StringBuilder@.*"), message);
    }

    private void lockBoth(Object first, Object second) {
        synchronized (first) {
            conductor.waitForBeat(1);
            synchronized (second) {
                fail("both locks were granted");
            }
        }
    }

    @Test
    void aCycleOfReentrantLocksIsADeadlockWhateverOutsidersDo() throws Exception {
        Thread outsider = Scripts.start(() -> {
            while (!Thread.interrupted()) {
                Thread.yield();
            }
        });
        ReentrantLock[] locks = {new ReentrantLock(), new ReentrantLock()};
        for (int i : new int[] {0, 1}) {
            conductor.thread("t" + i, () -> {
                locks[i].lock();
                conductor.waitForBeat(1);
                locks[1 - i].lockInterruptibly();
            });
        }
        try {
            fails(conductor, Kind.DEADLOCK, "held by \"t0\"", "held by \"t1\"", "holds java.util.concurrent.locks.ReentrantLock");
        } finally {
            outsider.interrupt();
            outsider.join();
        }
    }

    @Test
    void aLockLeftByAFinishedThreadIsADeadlock() {
        ReentrantLock lock = new ReentrantLock();
        conductor.thread("careless", lock::lock);
        conductor.thread("next", () -> {
            conductor.waitForBeat(1);
            lock.lockInterruptibly();
        });
        fails(conductor, Kind.DEADLOCK, "held by \"careless\"");
    }

    @Test
    void aSignalThatNobodyCanGiveIsADeadlock() throws Exception {
        // The pool's idle worker is no reason to wait.
        new ForkJoinPool(1).submit(() -> {}).get();
        Thread waiter = conductor.thread("waiter", Scripts::forEver);
        fails(conductor, Kind.DEADLOCK, "\"waiter\" blocked in CountDownLatch.await at Scripts.java:");
        assertEnds(waiter);
    }

    @Test
    void blockingForGoodWithTheClockFrozenIsADeadlock() {
        conductor.thread("freezer", () -> conductor.withClockFrozen(Scripts::forEver));
        Thread waiter = conductor.thread("waiter", () -> conductor.waitForBeat(1));
        fails(conductor, Kind.DEADLOCK, "\"freezer\" has the clock frozen", "\"waiter\" waits for beat 1");
        assertEnds(waiter);
    }

    @Test
    void aSignalFromOutsideIsNoDeadlock() {
        CountDownLatch latch = new CountDownLatch(1);
        Scripts.start(() -> {
            Thread.sleep(150);
            latch.countDown();
        });
        conductor.thread("waiter", latch::await);
        conductor.waitTillFinished();
    }

    @Test
    void aThreadThatSpinsTimesOutAndIsADaemon() {
        AtomicBoolean stop = new AtomicBoolean();
        Thread spinner = conductor.timeout(Duration.ofMillis(500)).thread("spinner", () -> {
            while (!stop.get()) {
                Thread.yield();
            }
        });
        try {
            fails(conductor, Kind.TIMEOUT, "timeout after 500 ms at beat 0", "\"spinner\" runs");
            assertTrue(spinner.isDaemon() && spinner.isInterrupted());
        } finally {
            stop.set(true);
        }
    }

    @Test
    void interruptingTheCallerEndsTheRun() {
        Thread caller = Thread.currentThread();
        Thread sleeper = conductor.thread("sleeper", () -> {
            caller.interrupt();
            Thread.sleep(60_000);
        });
        fails(conductor, Kind.INTERRUPTED, "interrupted at beat 0");
        assertTrue(Thread.interrupted());
        assertEnds(sleeper);
    }

    @Test
    void theTimelineKeepsTheLatestBeats() {
        conductor.thread("counter", () -> {
            for (int beat = 1; beat <= 200; beat++) {
                conductor.waitForBeat(beat);
            }
            fail("end");
        });
        assertFalse(fails(conductor, Kind.THREAD, "last 50 beats:\n  beat 151\n").getMessage().contains("beat 150"));
    }

    private static void assertEnds(Thread thread) {
        Conductor.run(() -> thread.join(60_000));
        assertFalse(thread.isAlive());
    }
}
