package dev.jriffle.conductor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Proves that some threads were all asleep at one moment, so that none of them is about to wake another. */
final class Stillness {
    private static final long QUIET_PERIOD_WITHOUT_KERNEL = MILLISECONDS.toNanos(50);
    /** Up to JDK 12, each thread that leaves a safepoint wakes the next. */
    private static final boolean LEAVES_SAFEPOINTS_IN_LINE = System.getProperty("java.specification.version").matches("1\\.8|9|1[012]");

    private final Settings settings;
    private final Kernel kernel = new Kernel();
    private Map<Thread, Rest> rests = new IdentityHashMap<>();

    private static final class Rest {
        final ThreadSample sample;
        final long since = System.nanoTime();

        Rest(ThreadSample sample) {
            this.sample = sample;
        }
    }

    Stillness(Settings settings) {
        this.settings = settings;
    }

    /** The threads with their stacks, or null if one of them may run. */
    List<ThreadSample> prove(Supplier<List<Thread>> listing) {
        List<Thread> threads = listing.get();
        for (Thread thread : threads) {
            if (!ThreadSample.isWaiting(thread.getState())) {
                return null;
            }
        }
        List<ThreadSample> before = ThreadSample.of(threads, false);
        // One of them may have started a thread just before it blocked.
        if (before.size() < threads.size() || !threads.containsAll(listing.get()) || ask(before) == Kernel.Answer.AWAKE) {
            return null;
        }
        // On such a JDK a woken thread may still sleep in line, but only behind a thread that is runnable.
        boolean mayBeInLine = LEAVES_SAFEPOINTS_IN_LINE && !threads.isEmpty() && !kernel.isCallerAlone();
        // A woken thread may be asleep again at a safepoint. Taking the stacks is a later safepoint, which releases it.
        List<ThreadSample> withStacks = ThreadSample.of(threads, true);
        Kernel.Answer answer = ask(before);
        List<ThreadSample> after = ThreadSample.of(threads, false);
        if (answer == Kernel.Answer.AWAKE || after.size() < threads.size()) {
            return null;
        }
        for (int i = 0; i < after.size(); i++) {
            if (!ThreadSample.isWaiting(after.get(i).state()) || !after.get(i).hasNotRunSince(before.get(i))) {
                return null;
            }
        }
        remember(after);
        long quietPeriod = settings.quietPeriod != Settings.UNSET ? settings.quietPeriod
                : answer == Kernel.Answer.ASLEEP && !mayBeInLine ? 0 : QUIET_PERIOD_WITHOUT_KERNEL;
        return haveRested(withStacks, quietPeriod) ? withStacks : null;
    }

    /** For samples of the latest proof. */
    boolean haveRested(List<ThreadSample> samples, long nanos) {
        long now = System.nanoTime();
        return samples.stream().allMatch(sample -> now - rests.get(sample.thread).since >= nanos);
    }

    private Kernel.Answer ask(List<ThreadSample> samples) {
        return settings.askKernel ? kernel.about(samples) : Kernel.Answer.UNKNOWN;
    }

    private void remember(List<ThreadSample> samples) {
        Map<Thread, Rest> current = new IdentityHashMap<>();
        for (ThreadSample sample : samples) {
            Rest rest = rests.get(sample.thread);
            current.put(sample.thread, rest != null && sample.hasNotRunSince(rest.sample) ? rest : new Rest(sample));
        }
        rests = current;
    }
}
