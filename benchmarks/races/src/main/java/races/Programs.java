package races;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Each public method is a program. Those whose names start with "correct" have no fault. */
public final class Programs {
    private int count;
    private Object instance;
    private volatile boolean isReady;
    private volatile String text = "first";

    private static void check(boolean holds) {
        if (!holds) {
            throw new AssertionError();
        }
    }

    private static void inThreads(Runnable... works) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Runnable work : works) {
            threads.add(new Thread(work));
        }
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void lockBoth(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {
                Thread.yield();
            }
        }
    }

    private Object lazily() {
        if (instance == null) {
            instance = new Object();
        }
        return instance;
    }

    public void lostUpdate() throws Exception {
        inThreads(() -> count++, () -> count++);
        check(count == 2);
    }

    public void checkThenAct() throws Exception {
        Map<String, Integer> owners = new ConcurrentHashMap<>();
        AtomicInteger winners = new AtomicInteger();
        Runnable claim = () -> {
            if (!owners.containsKey("seat")) {
                owners.put("seat", winners.incrementAndGet());
            }
        };
        inThreads(claim, claim);
        check(winners.get() == 1);
    }

    public void doubleInitialisation() throws Exception {
        Object[] got = new Object[2];
        inThreads(() -> got[0] = lazily(), () -> got[1] = lazily());
        check(got[0] == got[1]);
    }

    public void sharedList() throws Exception {
        List<String> names = new ArrayList<>();
        inThreads(() -> names.add("a"), () -> names.add("b"));
        check(names.size() == 2);
    }

    public void missedSignal() throws Exception {
        Object signal = new Object();
        Thread sender = new Thread(() -> {
            isReady = true;
            synchronized (signal) {
                signal.notifyAll();
            }
        });
        sender.start();
        if (!isReady) {
            synchronized (signal) {
                signal.wait();
            }
        }
        sender.join();
    }

    public void deadlock() throws Exception {
        Object one = new Object();
        Object other = new Object();
        inThreads(() -> lockBoth(one, other), () -> lockBoth(other, one));
    }

    public void twoHolds() throws Exception {
        inThreads(() -> count = text == null ? 0 : text.length(), () -> {
            text = null;
            text = "second";
        });
    }

    public void correctCounter() throws Exception {
        AtomicInteger counter = new AtomicInteger();
        inThreads(counter::incrementAndGet, counter::incrementAndGet);
        check(counter.get() == 2);
    }

    public void correctTimedWait() throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        Thread worker = new Thread(done::countDown);
        worker.start();
        check(done.await(30, TimeUnit.SECONDS));
        worker.join();
    }

    public void correctPool() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Future<Integer> answer = pool.submit(() -> 42);
        check(answer.get(30, TimeUnit.SECONDS) == 42);
        pool.shutdown();
    }
}
