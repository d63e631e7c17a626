package races;

import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs a program as a test. Only Fray sees an exception on another thread by itself. */
final class Harness {
    interface Program {
        void run() throws Exception;
    }

    private Harness() {}

    /** Lincheck would print such an exception and go on, so its time would count past the find. */
    static void haltOnUncaughtException() {
        Thread.setDefaultUncaughtExceptionHandler((thread, exception) -> {
            System.out.println("=> " + exception);
            Runtime.getRuntime().halt(1);
        });
    }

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
