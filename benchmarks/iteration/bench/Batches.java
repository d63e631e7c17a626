package bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** For each byte of input, runs one batch of a benchmark and prints the processor time of one call, in nanoseconds. */
public final class Batches {
    private static final int RUNS = 200;

    /** Volatile, so that the JIT cannot move a call out of its loop. */
    private static volatile Iteration subject = new Iteration();
    static int sink;

    enum Work {
        iterate16(100),
        iterate1000(2),
        getByOwnKeyClass(1000),
        getByString(1000);

        final int calls;

        Work(int calls) {
            this.calls = calls;
        }
    }

    private Batches() {}

    public static void main(String[] args) throws IOException {
        Work work = Work.valueOf(args[0]);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        while (System.in.read() >= 0) {
            long start = threads.getCurrentThreadCpuTime();
            for (int run = 0; run < RUNS; run++) {
                sink += run(work);
            }
            System.out.println((double) (threads.getCurrentThreadCpuTime() - start) / RUNS / work.calls);
        }
    }

    private static int run(Work work) {
        int sum = 0;
        if (work == Work.iterate16) {
            for (int call = 0; call < work.calls; call++) {
                sum += subject.iterate16();
            }
        } else if (work == Work.iterate1000) {
            for (int call = 0; call < work.calls; call++) {
                sum += subject.iterate1000();
            }
        } else if (work == Work.getByOwnKeyClass) {
            for (int call = 0; call < work.calls; call++) {
                sum += subject.getByOwnKeyClass();
            }
        } else {
            for (int call = 0; call < work.calls; call++) {
                sum += subject.getByString();
            }
        }
        return sum;
    }
}
