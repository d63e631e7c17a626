package dev.jriffle.conductor;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the wait of a thread that is asleep means for the clock. */
final class WaitRules {
    enum Wait {
        /** It will go on by itself, and holds the beat. */
        PASSING,
        /** An outside thread is expected to end it. It holds the beat as long as patience lasts. */
        DOUBTFUL,
        /** Blocked, but in no deadlock. */
        TIMED,
        UNTIMED
    }

    private static final String[] SIDE_ERRANDS = {
        "java.lang.ClassLoader.loadClass", "java.lang.Class.forName", "java.io.PrintStream.",
        "java.util.logging.", "org.slf4j.", "ch.qos.logback.", "org.apache.log4j.", "org.apache.logging.log4j.",
        "java.lang.ProcessImpl.waitFor", "java.lang.UNIXProcess.waitFor", "java.lang.ref.ReferenceQueue.remove",
    };

    private final Settings settings;
    private final Thread caller;
    private final List<Thread> alive;
    private final Set<Long> insiders = new HashSet<>();

    /** The caller counts as one of the family: it keeps its locks until the run is over. */
    WaitRules(Settings settings, Thread caller, List<Thread> conducted, List<Thread> alive) {
        this.settings = settings;
        this.caller = caller;
        this.alive = alive;
        insiders.add(ThreadSample.idOf(caller));
        conducted.forEach(thread -> insiders.add(ThreadSample.idOf(thread)));
        alive.forEach(thread -> insiders.add(ThreadSample.idOf(thread)));
    }

    Wait of(ThreadSample sample) {
        Frames frames = sample.frames;
        if (sample.waitsOnInstanceOf(RunState.class.getName())) {
            return Wait.PASSING;
        }
        if (frames.isSleeping()) {
            return settings.sleepIsBlocked ? Wait.TIMED : Wait.PASSING;
        }
        if (sample.wantsLock()) {
            if (!insiders.contains(sample.info.getLockOwnerId())) {
                return Wait.DOUBTFUL;
            }
        } else if (sample.state() == Thread.State.BLOCKED
                || sample.waitsOnInstanceOf("java.util.concurrent.locks.ReentrantLock$")
                || frames.isJoining() && joined(sample) == null
                || frames.has(SIDE_ERRANDS)) {
            // A lock with no owner is being handed over, and a thread that has left its group is about to end.
            return Wait.DOUBTFUL;
        }
        return sample.state() == Thread.State.TIMED_WAITING && !frames.isIdleWorker() ? Wait.TIMED : Wait.UNTIMED;
    }

    /** Whether some thread waits for a lock or a join that only these stuck threads could grant. */
    boolean isBeyondOutsideHelp(List<ThreadSample> stuck) {
        Map<Long, Long> waitsFor = new HashMap<>();
        for (ThreadSample sample : stuck) {
            Thread joined = sample.frames.isJoining() ? joined(sample) : null;
            waitsFor.put(sample.info.getThreadId(), sample.wantsLock() ? sample.info.getLockOwnerId()
                    : joined != null ? ThreadSample.idOf(joined) : ThreadSample.NO_OWNER);
        }
        for (long start : waitsFor.keySet()) {
            long at = start;
            for (int steps = 0; steps < waitsFor.size() && waitsFor.containsKey(at); steps++) {
                at = waitsFor.get(at);
            }
            if (at != ThreadSample.NO_OWNER && waitsFor.getOrDefault(at, at) != ThreadSample.NO_OWNER) {
                return true;
            }
        }
        return false;
    }

    private Thread joined(ThreadSample sample) {
        return sample.waitsOn(caller) ? caller : alive.stream().filter(sample::waitsOn).findAny().orElse(null);
    }
}
