package dev.jriffle.conductor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;

final class Scripts {
    private Scripts() {}

    /** One whose verdicts cannot come from running out of time or patience. */
    static Conductor patient() {
        return new Conductor().timeout(Duration.ofSeconds(60)).patience(Duration.ofHours(1));
    }

    static Conductor producerAndConsumer(Conductor conductor, BlockingQueue<Integer> queue) {
        conductor.thread("producer", () -> {
            queue.put(42);
            queue.put(17);
            assertEquals(1, conductor.beat());
        });
        conductor.thread("consumer", () -> {
            conductor.waitForBeat(1);
            assertEquals(42, queue.take());
            assertEquals(17, queue.take());
        });
        return conductor;
    }

    /** Adds a thread that waits for beat 1, and requires the work to be done before that. */
    static void holdsTheBeat(Conductor conductor, Body work) {
        conductor.thread("worker", () -> {
            work.run();
            assertEquals(0, conductor.beat());
        });
        conductor.thread("waiter", () -> conductor.waitForBeat(1));
        conductor.waitTillFinished();
        assertEquals(1, conductor.beat());
    }

    static void letsTheBeatPass(Conductor conductor, Body blocking, Body release) {
        conductor.thread("blocked", () -> {
            blocking.run();
            assertEquals(1, conductor.beat());
        });
        conductor.thread("releaser", () -> {
            conductor.waitForBeat(1);
            release.run();
        });
        conductor.waitTillFinished();
    }

    static ConductorFailure fails(Conductor conductor, ConductorFailure.Kind kind, String... fragments) {
        ConductorFailure failure = assertThrows(ConductorFailure.class, conductor::waitTillFinished);
        assertEquals(kind, failure.kind(), failure.getMessage());
        mentions(failure, fragments);
        return failure;
    }

    static void mentions(Throwable thrown, String... fragments) {
        for (String fragment : fragments) {
            assertTrue(thrown.getMessage().contains(fragment), () -> fragment + " is not in: " + thrown.getMessage());
        }
    }

    static Thread start(Body body) {
        Thread thread = new Thread(() -> Conductor.run(body));
        thread.start();
        return thread;
    }

    static void forEver() throws InterruptedException {
        new CountDownLatch(1).await();
    }
}
