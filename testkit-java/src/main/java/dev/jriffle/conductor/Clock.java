package dev.jriffle.conductor;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.jriffle.conductor.ConductorFailure.Kind;
import dev.jriffle.conductor.WaitRules.Wait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** Watches the threads, advances the beat, and decides how the run ends. */
final class Clock {
    private static final long SHORTEST_PAUSE = MICROSECONDS.toNanos(20);
    private static final long LONGEST_PAUSE = MILLISECONDS.toNanos(4);
    private static final long TIME_FOR_FURTHER_FAILURES = MILLISECONDS.toNanos(500);
    private static final long TIME_TO_UNWIND = MILLISECONDS.toNanos(200);

    private final RunState state;
    private final ThreadFamily family;
    private final Settings settings;
    private final Thread caller = Thread.currentThread();
    private final Stillness stillness;
    private final Outsiders outsiders;
    private volatile boolean cancelled;

    Clock(RunState state, ThreadFamily family, Settings settings) {
        this.state = state;
        this.family = family;
        this.settings = settings;
        this.stillness = new Stillness(settings);
        this.outsiders = new Outsiders(family, caller, settings);
    }

    void conduct() {
        // On a thread of its own: a virtual caller would keep a carrier busy, and so hold the beat.
        FutureTask<Kind> ticking = new FutureTask<>(this::tick);
        Thread clock = new Thread(ticking, "conductor clock");
        clock.setDaemon(true);
        List<ConductedThread> threads = state.start(clock);
        Kind ending;
        try {
            threads.forEach(ConductedThread::launch);
            clock.start();
            ending = ticking.get();
        } catch (InterruptedException interrupted) {
            cancelled = true;
            ending = Kind.INTERRUPTED;
        } catch (ExecutionException | OutOfMemoryError broken) {
            state.stop(Collections.emptyList());
            family.members().forEach(Thread::interrupt);
            throw new IllegalStateException("the conductor could not run its threads", broken);
        }
        end(ending);
    }

    /** How the run ends, or null if every thread has finished. */
    private Kind tick() {
        long start = System.nanoTime();
        long limit = settings.timeout;
        long pause = SHORTEST_PAUSE;
        long version = -1;
        while (!cancelled) {
            RunState.View view = state.view();
            long elapsed = System.nanoTime() - start;
            if (view.unfinished.isEmpty()) {
                return null;
            }
            if (view.failed) {
                limit = Math.min(limit, elapsed + TIME_FOR_FURTHER_FAILURES);
            }
            if (advanceOrFindDeadlock(view) || pause == LONGEST_PAUSE && hasMonitorCycle()) {
                return Kind.DEADLOCK;
            }
            if (elapsed >= limit) {
                return Kind.TIMEOUT;
            }
            pause = view.version == version ? Math.min(pause + pause / 2, LONGEST_PAUSE) : SHORTEST_PAUSE;
            version = view.version;
            LockSupport.parkNanos(pause);
        }
        return Kind.INTERRUPTED;
    }

    private boolean advanceOrFindDeadlock(RunState.View view) {
        List<ThreadSample> blocked = proveStill(view);
        if (blocked == null) {
            return false;
        }
        WaitRules rules = new WaitRules(settings, caller, view.threads, family.watched());
        Map<Wait, List<ThreadSample>> waits = new EnumMap<>(Wait.class);
        blocked.forEach(sample -> waits.computeIfAbsent(rules.of(sample), key -> new ArrayList<>()).add(sample));
        if (waits.containsKey(Wait.PASSING)) {
            return false;
        }
        if (!view.awaited.isEmpty() && view.freezers.isEmpty()) {
            if (stillness.haveRested(waits.getOrDefault(Wait.DOUBTFUL, Collections.emptyList()), settings.patience)) {
                blocked.removeIf(sample -> ThreadFamily.isCarrier(sample.thread));
                state.advance(view, blocked);
            }
            return false;
        }
        if (waits.containsKey(Wait.DOUBTFUL) || waits.containsKey(Wait.TIMED) || !view.unfinished.containsAll(view.freezers)) {
            return false;
        }
        long provedAt = System.nanoTime();
        boolean hopeless = rules.isBeyondOutsideHelp(blocked)
                || stillness.haveRested(blocked, settings.patience)
                // An outsider may have woken a thread just before it went to sleep itself.
                || outsiders.areDormant() && isStillSince(view, provedAt);
        return hopeless && state.isCurrent(view);
    }

    private List<ThreadSample> proveStill(RunState.View view) {
        return stillness.prove(() -> {
            List<Thread> threads = family.watched();
            threads.removeAll(view.awaited.keySet());
            return threads;
        });
    }

    private boolean isStillSince(RunState.View view, long moment) {
        List<ThreadSample> again = proveStill(view);
        return again != null && stillness.haveRested(again, System.nanoTime() - moment);
    }

    /** Not even an interrupt ends such a deadlock, so what the other threads do does not matter. */
    private boolean hasMonitorCycle() {
        long[] blocked = family.members().stream()
                .filter(thread -> thread.getState() == Thread.State.BLOCKED)
                .mapToLong(ThreadSample::idOf).sorted().toArray();
        long[] deadlocked = blocked.length < 2 ? null : ThreadSample.THREADS.findMonitorDeadlockedThreads();
        return deadlocked != null && Arrays.stream(deadlocked).anyMatch(id -> Arrays.binarySearch(blocked, id) >= 0);
    }

    private void end(Kind ending) {
        RunState.View view = state.view();
        List<Thread> leftover = ending == null ? Collections.emptyList() : family.members();
        List<ThreadSample> samples = ThreadSample.of(leftover, true);
        String stuck = ending == null ? null : StuckReport.of(ending, state.beat(), view, samples, settings);
        List<ConductorFailure> failures = state.stop(samples);
        if (ending != null || !failures.isEmpty()) {
            family.members().forEach(Thread::interrupt);
        }
        // Those that are stuck on a lock do not answer an interrupt.
        List<Thread> unwinding = new ArrayList<>(view.threads);
        samples.stream().filter(ThreadSample::wantsLock).forEach(sample -> unwinding.remove(sample.thread));
        awaitEnd(unwinding, ending == Kind.INTERRUPTED);

        String timeline = "\n\n" + state.timeline() + "\n";
        if (!failures.isEmpty()) {
            ConductorFailure first = failures.get(0);
            ConductorFailure failure = new ConductorFailure(Kind.THREAD, first.getMessage() + timeline, first.getCause());
            failures.subList(1, failures.size()).forEach(failure::addSuppressed);
            throw failure;
        }
        if (ending != null) {
            throw new ConductorFailure(ending, stuck + timeline, null);
        }
    }

    private static void awaitEnd(List<Thread> threads, boolean wasInterrupted) {
        long start = System.nanoTime();
        boolean interrupted = wasInterrupted;
        try {
            for (Thread thread : threads) {
                NANOSECONDS.timedJoin(thread, TIME_TO_UNWIND - (System.nanoTime() - start));
            }
        } catch (InterruptedException again) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
