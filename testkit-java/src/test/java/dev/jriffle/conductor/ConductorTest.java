package dev.jriffle.conductor;

import static dev.jriffle.conductor.Scripts.fails;
import static dev.jriffle.conductor.Scripts.mentions;
import static dev.jriffle.conductor.Scripts.patient;
import static dev.jriffle.conductor.Scripts.producerAndConsumer;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jriffle.conductor.ConductorFailure.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ConductorTest {
    private final Conductor conductor = patient();
    private final List<String> log = new ArrayList<>();

    @Test
    void putBlocksOnAFullQueue() {
        for (int run = 0; run < 100; run++) {
            Conductor each = producerAndConsumer(patient(), new ArrayBlockingQueue<>(1));
            each.waitTillFinished();
            assertEquals(1, each.beat());
        }
    }

    @Test
    void aPutThatDoesNotBlockFails() {
        for (int run = 0; run < 100; run++) {
            fails(producerAndConsumer(patient(), new LinkedBlockingQueue<>()), Kind.THREAD, "\"producer\" failed at beat 0");
        }
    }

    @Test
    void beatsOrderTheThreadsAndThoseThatNobodyAwaitsAreSkipped() {
        for (int beat : new int[] {Integer.MAX_VALUE, 2, 0, 1}) {
            conductor.thread("at " + beat, () -> {
                conductor.waitForBeat(beat);
                conductor.waitForBeat(0);
                log.add("" + conductor.beat());
            });
        }
        conductor.whenFinished(() -> log.add("last " + Thread.currentThread().getName()));
        conductor.waitTillFinished();
        assertEquals(Arrays.asList("0", "1", "2", "2147483647", "last " + Thread.currentThread().getName()), log);
    }

    @Test
    void allThreadsHaveStartedBeforeAnyBodyRuns() {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            threads.add(conductor.thread("t" + i, () -> {
                threads.forEach(thread -> assertTrue(thread.isAlive()));
                conductor.waitForBeat(1);
            }));
        }
        assertFalse(threads.get(0).isAlive());
        conductor.waitTillFinished();
    }

    @Test
    void aConductedThreadMayAddAnother() {
        conductor.thread("first", () -> conductor.thread("second", () -> {
            conductor.waitForBeat(1);
            log.add("second");
        }));
        conductor.waitTillFinished();
        assertEquals(Arrays.asList("second"), log);
    }

    @Test
    void aFrozenClockLetsATimedWaitRunOut() {
        Scripts.holdsTheBeat(conductor, () ->
                conductor.withClockFrozen(() -> assertNull(new LinkedBlockingQueue<>().poll(50, TimeUnit.MILLISECONDS))));
    }

    @Test
    void theClockThawsWhenTheBlockThrows() {
        IOException thrown = new IOException();
        conductor.thread("only", () -> {
            assertSame(thrown, assertThrows(IOException.class, () -> conductor.withClockFrozen(() -> {
                throw thrown;
            })));
            conductor.waitForBeat(1);
        });
        conductor.waitTillFinished();
    }

    @Test
    void anInterruptDuringWaitForBeatIsKept() {
        Thread waiter = conductor.thread("waiter", () -> {
            conductor.waitForBeat(2);
            assertEquals(2, conductor.beat());
            assertTrue(Thread.interrupted());
        });
        conductor.thread("interrupter", () -> {
            conductor.waitForBeat(1);
            waiter.interrupt();
        });
        conductor.waitTillFinished();
    }

    @Test
    void misuseIsNamed() {
        Thread thread = conductor.thread("a", () -> conductor.withClockFrozen(() ->
                mentions(assertThrows(IllegalStateException.class, () -> conductor.waitForBeat(1)), "frozen")));
        conductor.whenFinished(() -> {});
        mentions(assertThrows(IllegalArgumentException.class, () -> conductor.thread("a", () -> {})), "already", "\"a\"");
        mentions(assertThrows(IllegalArgumentException.class, () -> conductor.waitForBeat(-1)), "-1");
        mentions(assertThrows(IllegalArgumentException.class, () -> conductor.timeout(Duration.ofMillis(-1))), "negative");
        mentions(assertThrows(IllegalStateException.class, () -> conductor.waitForBeat(1)), Thread.currentThread().getName());
        mentions(assertThrows(IllegalStateException.class, () -> conductor.whenFinished(() -> {})), "twice");
        mentions(assertThrows(IllegalStateException.class, thread::start), "started by its conductor");
        mentions(assertThrows(IllegalStateException.class, Beats::beat), "not a conducted thread");
        conductor.waitTillFinished();
        mentions(assertThrows(IllegalStateException.class, conductor::waitTillFinished), "runs once");
        mentions(assertThrows(IllegalStateException.class, () -> conductor.thread("b", () -> {})), "runs once");
    }

    @Test
    void aThreadOfAnotherConductorIsForeign() {
        Conductor other = patient();
        conductor.thread("stray", () -> other.waitForBeat(1));
        fails(conductor, Kind.THREAD, "\"stray\", which is not one of this conductor's threads");
    }
}
