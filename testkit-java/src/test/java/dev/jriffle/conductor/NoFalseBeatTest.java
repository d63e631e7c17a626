package dev.jriffle.conductor;

import static dev.jriffle.conductor.Scripts.fails;
import static dev.jriffle.conductor.Scripts.holdsTheBeat;
import static dev.jriffle.conductor.Scripts.letsTheBeatPass;
import static dev.jriffle.conductor.Scripts.patient;
import static dev.jriffle.conductor.Scripts.start;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jriffle.conductor.ConductorFailure.Kind;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class NoFalseBeatTest {
    private final Conductor conductor = patient();
    private final CountDownLatch latch = new CountDownLatch(1);
    private final Object monitor = new Object();
    private int turn;

    @Test
    void aThreadThatIsWokenButNotYetScheduledHoldsTheBeat() throws Exception {
        // Busy threads widen the gap between waking and running, and stand in line at each safepoint.
        AtomicBoolean stop = new AtomicBoolean();
        for (int i = 0; i <= Runtime.getRuntime().availableProcessors(); i++) {
            start(() -> {
                while (!stop.get()) {
                    Math.log(turn);
                }
            });
        }
        try {
            for (int run = 0; run < 60; run++) {
                pingPong(patient(), 2000);
            }
        } finally {
            stop.set(true);
        }
    }

    @Test
    void withoutTheKernelAQuietPeriodStandsIn() {
        conductor.settings.askKernel = false;
        pingPong(conductor.quietPeriod(Duration.ofMillis(500)), 100);
    }

    private static void pingPong(Conductor conductor, int rounds) {
        Semaphore ping = new Semaphore(0);
        Semaphore pong = new Semaphore(0);
        conductor.thread("partner", () -> {
            for (int round = 0; round < rounds; round++) {
                ping.acquire();
                pong.release();
            }
        });
        holdsTheBeat(conductor, () -> {
            for (int round = 0; round < rounds; round++) {
                ping.release();
                pong.acquire();
            }
        });
    }

    @Test
    void aNotifiedThreadHoldsTheBeat() {
        conductor.thread("odd", () -> takeTurns(1));
        holdsTheBeat(conductor, () -> takeTurns(0));
    }

    private void takeTurns(int first) throws InterruptedException {
        for (int own = first; own < 1000; own += 2) {
            synchronized (monitor) {
                while (turn != own) {
                    monitor.wait();
                }
                turn++;
                monitor.notify();
            }
        }
    }

    @Test
    void aLockThatAConductedThreadHoldsBlocks() {
        Lock lock = new ReentrantLock();
        conductor.thread("holder", () -> {
            lock.lock();
            synchronized (monitor) {
                conductor.waitForBeat(2);
            }
            lock.unlock();
        });
        conductor.thread("by monitor", () -> {
            conductor.waitForBeat(1);
            synchronized (monitor) {
                assertEquals(2, conductor.beat());
            }
        });
        conductor.thread("by lock", () -> {
            conductor.waitForBeat(1);
            lock.lock();
            assertEquals(2, conductor.beat());
        });
        conductor.waitTillFinished();
    }

    @Test
    void aMonitorThatAnOutsiderHoldsDoesNot() throws Exception {
        start(() -> {
            synchronized (monitor) {
                latch.countDown();
                Thread.sleep(150);
            }
        });
        latch.await();
        holdsTheBeat(conductor, () -> {
            synchronized (monitor) {
                turn++;
            }
        });
    }

    @Test
    void aLockThatAnOutsiderHoldsDoesNot() throws Exception {
        Lock lock = new ReentrantLock();
        start(() -> {
            lock.lock();
            latch.countDown();
            Thread.sleep(150);
            lock.unlock();
        });
        latch.await();
        holdsTheBeat(conductor, lock::lock);
    }

    @Test
    void anOutsidersLockCountsOncePatienceIsOver() throws Exception {
        Lock lock = new ReentrantLock();
        Semaphore release = new Semaphore(0);
        start(() -> {
            lock.lock();
            latch.countDown();
            release.acquire();
            lock.unlock();
        });
        latch.await();
        letsTheBeatPass(conductor.patience(Duration.ofMillis(50)), lock::lock, release::release);
    }

    @Test
    void aWaitInsideAClassLoaderHoldsTheBeat() {
        ClassLoader slow = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) {
                Conductor.run(latch::await);
                return Object.class;
            }
        };
        releaseLater();
        holdsTheBeat(conductor, () -> slow.loadClass("remote.Thing"));
    }

    @Test
    void aWaitInsideALoggerHoldsTheBeat() {
        Logger logger = Logger.getAnonymousLogger();
        logger.setFilter(record -> {
            Conductor.run(latch::await);
            return false;
        });
        releaseLater();
        holdsTheBeat(conductor, () -> logger.severe("slow"));
    }

    private void releaseLater() {
        start(() -> {
            Thread.sleep(150);
            latch.countDown();
        });
    }

    @Test
    void aTimedWaitBlocks() {
        letsTheBeatPass(conductor, () -> latch.await(1, HOURS), latch::countDown);
    }

    @Test
    void aTimedWaitIsNoDeadlock() {
        conductor.thread("waiter", () -> latch.await(1, HOURS));
        fails(conductor.timeout(Duration.ofMillis(200)), Kind.TIMEOUT);
    }

    @Test
    void sleepHoldsTheBeat() {
        holdsTheBeat(conductor, () -> Thread.sleep(100));
    }

    @Test
    void sleepBlocksOnRequest() {
        Thread sleeper = conductor.countSleepAsBlocked().thread("sleeper", () -> {
            assertThrows(InterruptedException.class, () -> Thread.sleep(HOURS.toMillis(1)));
            assertEquals(1, conductor.beat());
        });
        conductor.thread("waker", () -> {
            conductor.waitForBeat(1);
            sleeper.interrupt();
        });
        conductor.waitTillFinished();
    }

    @Test
    void childrenAndTheirEndsHoldTheBeat() {
        holdsTheBeat(conductor, () -> {
            start(() -> start(() -> Thread.sleep(50)).join()).join();
            for (int i = 0; i < 100; i++) {
                start(() -> {}).join();
            }
        });
    }

    @Test
    void aPoolThatAConductedThreadMakesHoldsTheBeat() {
        holdsTheBeat(conductor, () -> {
            ExecutorService pool = Executors.newCachedThreadPool();
            for (int i = 0; i < 200; i++) {
                pool.submit(() -> {}).get();
            }
            pool.shutdown();
        });
    }

    @Test
    void aBlockedChildLetsTheBeatPass() {
        letsTheBeatPass(conductor, () -> start(latch::await).join(), latch::countDown);
    }

    @Test
    void aChildsExceptionFailsTheTest() {
        conductor.thread("parent", () -> new Thread(() -> Integer.parseInt("x"), "child").start());
        conductor.thread("waiter", () -> conductor.waitForBeat(1));
        fails(conductor, Kind.THREAD, "\"child\" failed at beat 0: java.lang.NumberFormatException");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "needs virtual threads")
    void aRunningVirtualChildHoldsTheBeat() {
        holdsTheBeat(conductor, () -> {
            for (int i = 0; i < 50; i++) {
                startVirtual(() -> {
                    long start = System.nanoTime();
                    while (System.nanoTime() - start < 2_000_000) {
                        turn++;
                    }
                }).join();
            }
        });
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "needs virtual threads")
    void aParkedVirtualChildLetsTheBeatPass() {
        letsTheBeatPass(conductor, () -> startVirtual(latch::await).join(), latch::countDown);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "needs virtual threads")
    void aSleepingVirtualChildIsNoDeadlock() {
        conductor.thread("parent", () -> startVirtual(() -> Thread.sleep(100)).join());
        conductor.waitTillFinished();
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "needs virtual threads")
    void aVirtualThreadMayBeTheCaller() throws Exception {
        startVirtual(() -> letsTheBeatPass(conductor, latch::await, latch::countDown)).join();
        assertEquals(1, conductor.beat());
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "needs virtual threads")
    void theHelpersOfEarlierVirtualThreadsDoNotDelayADeadlock() throws Exception {
        startVirtual(() -> Thread.sleep(1)).join();
        conductor.thread("waiter", latch::await);
        fails(conductor, Kind.DEADLOCK);
    }

    private static Thread startVirtual(Body body) throws ReflectiveOperationException {
        Runnable task = () -> Conductor.run(body);
        return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
    }
}
