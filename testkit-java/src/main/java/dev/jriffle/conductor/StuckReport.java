package dev.jriffle.conductor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.jriffle.conductor.ConductorFailure.Kind;
import java.lang.management.LockInfo;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Says where each thread stands when a run cannot finish. */
final class StuckReport {
    private static final int MAX_FRAMES = 40;

    private StuckReport() {}

    static String of(Kind kind, int beat, RunState.View view, List<ThreadSample> samples, Settings settings) {
        StringBuilder text = new StringBuilder(kind == Kind.DEADLOCK ? "deadlock"
                : kind == Kind.TIMEOUT ? "timeout after " + NANOSECONDS.toMillis(settings.timeout) + " ms"
                : "interrupted");
        text.append(" at beat ").append(beat);
        for (Thread freezer : new LinkedHashSet<>(view.freezers)) {
            text.append("\n\"").append(freezer.getName()).append("\" has the clock frozen");
        }
        if (!view.awaited.isEmpty() && !settings.sleepIsBlocked && samples.stream().anyMatch(sample -> sample.frames.isSleeping())) {
            text.append("\na sleeping thread holds the beat; countSleepAsBlocked() changes that");
        }
        for (ThreadSample sample : samples) {
            text.append("\n\n\"").append(sample.thread.getName()).append("\" ");
            Integer awaited = view.awaited.get(sample.thread);
            text.append(awaited != null ? "waits for beat " + awaited : sample.activity());
            if (sample.wantsLock()) {
                text.append("\n  wants ").append(sample.info.getLockName())
                        .append(", held by \"").append(sample.info.getLockOwnerName()).append('"');
            }
            for (String lock : wantedFrom(sample, samples)) {
                text.append("\n  holds ").append(lock);
            }
            appendStack(text, sample.frames.stack);
        }
        return text.toString();
    }

    // The JVM's own list of held locks costs a walk of the whole heap.
    private static Set<String> wantedFrom(ThreadSample owner, List<ThreadSample> samples) {
        Set<String> locks = new LinkedHashSet<>();
        for (ThreadSample other : samples) {
            LockInfo lock = other.info.getLockInfo();
            if (other.wantsLock() && other.info.getLockOwnerId() == owner.info.getThreadId()) {
                locks.add(String.valueOf(lock));
            }
        }
        return locks;
    }

    private static void appendStack(StringBuilder text, StackTraceElement[] stack) {
        for (int i = 0; i < Math.min(stack.length, MAX_FRAMES); i++) {
            text.append("\n    at ").append(stack[i]);
        }
        if (stack.length > MAX_FRAMES) {
            text.append("\n    ... ").append(stack.length - MAX_FRAMES).append(" more");
        }
    }
}
