import dev.jriffle.conductor.Conductor;
import dev.jriffle.conductor.ConductorFailure;
import edu.umd.cs.mtc.MultithreadedTestCase;
import edu.umd.cs.mtc.TestFramework;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** The same scripts under Conductor and MultithreadedTC. Usage: Compare speed | verdicts RUNS PEER_RUNS */
public final class Compare {
    private static final int BEATS = 100;

    private Compare() {}

    interface Step {
        void run(Script script) throws Exception;
    }

    /** Two threads, under either tool. */
    public static final class Script extends MultithreadedTestCase {
        private final Step first;
        private final Step second;
        private Conductor conductor;

        Script(Step first, Step second) {
            this.first = first;
            this.second = second;
        }

        public void thread1() throws Exception {
            first.run(this);
        }

        public void thread2() throws Exception {
            second.run(this);
        }

        void await(int beat) {
            if (conductor == null) {
                waitForTick(beat);
            } else {
                conductor.waitForBeat(beat);
            }
        }

        void expect(int beat) {
            assertEquals(beat, conductor == null ? getTick() : conductor.beat());
        }

        /** "passes", "fails", "deadlock" or "timeout". */
        String verdict(boolean ours) {
            try {
                if (ours) {
                    conductor = new Conductor();
                    conductor.thread("first", this::thread1);
                    conductor.thread("second", this::thread2);
                    conductor.waitTillFinished();
                } else {
                    TestFramework.runOnce(this);
                }
                return "passes";
            } catch (ConductorFailure failure) {
                return failure.kind() == ConductorFailure.Kind.THREAD ? "fails" : failure.kind().name().toLowerCase();
            } catch (IllegalStateException stuck) {
                return stuck.getMessage().contains("deadlock") ? "deadlock" : "timeout";
            } catch (Throwable thrown) {
                return "fails";
            }
        }
    }

    interface Scenario {
        Script create();
    }

    private static Script queue(BlockingQueue<Integer> queue) {
        return new Script(script -> {
            queue.put(42);
            queue.put(17);
            script.expect(1);
        }, script -> {
            script.await(1);
            queue.take();
            queue.take();
        });
    }

    /** At each beat one thread is blocked on the subject, and the other wakes it. */
    private static Script beats() {
        Semaphore permits = new Semaphore(0);
        return new Script(script -> {
            for (int beat = 1; beat <= BEATS; beat++) {
                permits.acquire();
            }
        }, script -> {
            for (int beat = 1; beat <= BEATS; beat++) {
                script.await(beat);
                permits.release();
            }
        });
    }

    /** The threads wake each other, and no beat may come before they are done. */
    private static Script handOver() {
        Semaphore ping = new Semaphore(0);
        Semaphore pong = new Semaphore(0);
        return new Script(script -> {
            Thread partner = new Thread(() -> {
                for (int round = 0; round < 20; round++) {
                    ping.acquireUninterruptibly();
                    pong.release();
                }
            });
            partner.start();
            for (int round = 0; round < 20; round++) {
                ping.release();
                pong.acquire();
            }
            script.expect(0);
        }, script -> script.await(1));
    }

    private static Script crossedMonitors() {
        Object left = new Object();
        Object right = new Object();
        return new Script(script -> lockBoth(script, left, right), script -> lockBoth(script, right, left));
    }

    private static void lockBoth(Script script, Object first, Object second) {
        synchronized (first) {
            script.await(1);
            synchronized (second) {
                script.expect(-1);
            }
        }
    }

    private static Script noSignal() {
        Semaphore permits = new Semaphore(0);
        return new Script(script -> permits.acquire(), script -> permits.acquire());
    }

    public static void main(String[] args) {
        if (args[0].equals("speed")) {
            time("a beat", Compare::beats, "passes", BEATS);
            time("a deadlock of monitors", Compare::crossedMonitors, "deadlock", 1);
            time("a deadlock with no signal", Compare::noSignal, "deadlock", 1);
        } else {
            int[] runs = {Integer.parseInt(args[1]), Integer.parseInt(args[2])};
            count("bounded queue", () -> queue(new ArrayBlockingQueue<>(1)), "passes", runs);
            count("unbounded queue", () -> queue(new LinkedBlockingQueue<>()), "fails", runs);
            count("hand-over", Compare::handOver, "passes", runs);
        }
        // The peer's deadlocked threads are no daemons.
        System.exit(0);
    }

    private static void time(String what, Scenario scenario, String expected, int parts) {
        double[] medians = new double[2];
        for (int tool = 0; tool < 2; tool++) {
            double[] millis = new double[5];
            for (int run = 0; run < millis.length; run++) {
                long start = System.nanoTime();
                String verdict = scenario.create().verdict(tool == 0);
                millis[run] = (System.nanoTime() - start) / 1e6 / parts;
                if (!verdict.equals(expected)) {
                    throw new AssertionError(what + ": " + verdict + (tool == 0 ? " under Conductor" : " under the peer"));
                }
            }
            Arrays.sort(millis);
            medians[tool] = millis[millis.length / 2];
        }
        System.out.printf("  %s: %.3fx the peer (%.2f ms, %.2f ms)%n", what, medians[0] / medians[1], medians[0], medians[1]);
    }

    private static void count(String what, Scenario scenario, String expected, int[] runs) {
        int[] wrong = new int[2];
        for (int tool = 0; tool < 2; tool++) {
            for (int run = 0; run < runs[tool]; run++) {
                wrong[tool] += scenario.create().verdict(tool == 0).equals(expected) ? 0 : 1;
            }
        }
        System.out.printf("  %s: %d wrong verdicts in %d runs; the peer %d in %d%n", what, wrong[0], runs[0], wrong[1], runs[1]);
    }
}
