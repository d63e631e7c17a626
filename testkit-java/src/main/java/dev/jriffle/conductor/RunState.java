package dev.jriffle.conductor;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** What the threads and the clock share. It is its own lock. */
final class RunState {
    /** Threads wait for beat 0 before their body, which starts them together. */
    private static final int BEFORE_START = -1;

    private final Map<String, ConductedThread> threads = new LinkedHashMap<>();
    private final Set<Thread> unfinished = new LinkedHashSet<>();
    private final Map<Thread, Integer> awaited = new LinkedHashMap<>();
    private final List<Thread> freezers = new ArrayList<>();
    private final List<ConductorFailure> failures = new ArrayList<>();
    private final Timeline timeline = new Timeline();
    private volatile int beat = BEFORE_START;
    private long version;
    private Thread clock;
    private boolean over;

    /** The state at one moment. */
    static final class View {
        long version;
        List<Thread> threads;
        List<Thread> unfinished;
        Map<Thread, Integer> awaited;
        List<Thread> freezers;
        boolean failed;
    }

    /** Unwinds a thread that waits for a beat which will not come. */
    private static final class Stopped extends Error {
        private static final long serialVersionUID = 1L;

        Stopped() {
            super("the conductor has stopped");
        }
    }

    int beat() {
        return Math.max(beat, 0);
    }

    synchronized void requireNotStarted(String method) {
        if (clock != null) {
            throw new IllegalStateException(method + " was called after the threads were started: "
                    + "a conductor runs once, so make a new one");
        }
    }

    synchronized void add(ConductedThread thread) {
        boolean fromInside = unfinished.contains(Thread.currentThread());
        if (!fromInside) {
            requireNotStarted("thread");
        } else if (over) {
            throw new Stopped();
        }
        if (threads.putIfAbsent(thread.getName(), thread) != null) {
            throw new IllegalArgumentException("there is already a thread named \"" + thread.getName() + "\"");
        }
        unfinished.add(thread);
        if (fromInside) {
            thread.launch();
        }
        changed();
    }

    synchronized List<ConductedThread> start(Thread clockThread) {
        requireNotStarted("waitTillFinished");
        clock = clockThread;
        return new ArrayList<>(threads.values());
    }

    synchronized void await(int wanted) {
        Thread thread = Thread.currentThread();
        if (!unfinished.contains(thread)) {
            throw new IllegalStateException("waitForBeat was called from \"" + thread.getName()
                    + "\", which is not one of this conductor's threads");
        }
        if (beat >= wanted) {
            return;
        }
        if (freezers.contains(thread)) {
            throw new IllegalStateException("beat " + wanted + " cannot come while this thread has the clock frozen");
        }
        awaited.put(thread, wanted);
        changed();
        boolean interrupted = false;
        while (beat < wanted) {
            if (over) {
                throw new Stopped();
            }
            try {
                wait();
            } catch (InterruptedException forTheSubject) {
                interrupted = true;
            }
        }
        if (interrupted) {
            thread.interrupt();
        }
    }

    synchronized void freeze() {
        freezers.add(Thread.currentThread());
        changed();
    }

    synchronized void thaw() {
        freezers.remove(Thread.currentThread());
        changed();
    }

    /** False once the run is over: the conductor's own interrupt may be the cause. */
    boolean fail(Thread thread, Throwable thrown) {
        // Outside the lock, since it is the user's code.
        String what = describe(thrown);
        synchronized (this) {
            if (over) {
                return false;
            }
            String message = "thread \"" + thread.getName() + "\" failed at beat " + beat() + ": " + what;
            ConductorFailure failure = new ConductorFailure(ConductorFailure.Kind.THREAD, message, thrown);
            failure.setStackTrace(thrown.getStackTrace());
            failures.add(failure);
            timeline.note(beat(), thread, "failed: " + what.split("\\R", 2)[0]);
            unfinished.remove(thread);
            changed();
            return true;
        }
    }

    synchronized void finish(Thread thread) {
        if (unfinished.remove(thread) && !over) {
            timeline.note(beat(), thread, "finished");
        }
        changed();
    }

    synchronized View view() {
        View view = new View();
        view.version = version;
        view.threads = new ArrayList<>(threads.values());
        view.unfinished = new ArrayList<>(unfinished);
        view.awaited = new LinkedHashMap<>(awaited);
        view.freezers = new ArrayList<>(freezers);
        view.failed = !failures.isEmpty();
        return view;
    }

    /** Goes to the next beat that is awaited, unless something has happened since the view. */
    synchronized void advance(View view, List<ThreadSample> blocked) {
        if (view.version != version) {
            return;
        }
        if (beat != BEFORE_START) {
            noteWaits(blocked);
        }
        beat = Collections.min(awaited.values());
        awaited.values().removeIf(wanted -> wanted <= beat);
        version++;
        notifyAll();
    }

    synchronized boolean isCurrent(View view) {
        return view.version == version;
    }

    /** Ends the run, and gives the threads' failures in their order. */
    synchronized List<ConductorFailure> stop(List<ThreadSample> leftover) {
        over = true;
        noteWaits(leftover);
        notifyAll();
        return new ArrayList<>(failures);
    }

    synchronized String timeline() {
        return timeline.toString();
    }

    private void noteWaits(List<ThreadSample> samples) {
        for (ThreadSample sample : samples) {
            if (!awaited.containsKey(sample.thread)) {
                timeline.note(beat(), sample.thread, sample.activity());
            }
        }
        awaited.forEach((thread, wanted) -> timeline.note(beat(), thread, "waits for beat " + wanted));
    }

    private void changed() {
        version++;
        LockSupport.unpark(clock);
    }

    private static String describe(Throwable thrown) {
        try {
            return thrown.toString();
        } catch (RuntimeException broken) {
            return thrown.getClass().getName();
        }
    }
}
