import dev.jriffle.conductor.Conductor;
import dev.jriffle.conductor.ConductorFailure;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Shows that `put` blocks on a full queue, and what a failure looks like where it does not. */
public final class BoundedQueue {
    private BoundedQueue() {}

    public static void main(String[] args) {
        check(new ArrayBlockingQueue<>(1));
        check(new LinkedBlockingQueue<>());
    }

    private static void check(BlockingQueue<Integer> queue) {
        Conductor conductor = new Conductor();
        conductor.thread("producer", () -> {
            queue.put(42);
            queue.put(17);
            if (conductor.beat() != 1) {
                throw new AssertionError("the second put did not block");
            }
        });
        conductor.thread("consumer", () -> {
            conductor.waitForBeat(1);
            queue.take();
            queue.take();
        });
        String name = queue.getClass().getSimpleName();
        try {
            conductor.waitTillFinished();
            System.out.println(name + " passes");
        } catch (ConductorFailure failure) {
            System.out.println(name + " fails: " + failure.getMessage());
        }
    }
}
