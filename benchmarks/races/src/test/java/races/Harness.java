package races;

import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs a program as a test. Fray and Lincheck see an exception on any thread by themselves. */
final class Harness {
    interface Program {
        void run() throws Exception;
    }

    private Harness() {}

    static void run(Program program) {
        try {
            program.run();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Waits for the program's threads, and fails if an exception has ended one. */
    static void runAndJoin(Program program) throws Exception {
        List<Thread> before = threads();
        Queue<Throwable> thrown = new ConcurrentLinkedQueue<>();
        Thread.UncaughtExceptionHandler usual = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, exception) -> thrown.add(exception));
        try {
            program.run();
            for (Thread thread : threads()) {
                if (!before.contains(thread)) {
                    thread.join();
                }
            }
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(usual);
        }
        if (!thrown.isEmpty()) {
            throw new AssertionError("a thread has failed: " + thrown.peek());
        }
    }

    private static List<Thread> threads() {
        Thread[] threads = new Thread[2 * Thread.activeCount()];
        return Arrays.asList(threads).subList(0, Thread.enumerate(threads));
    }
}
