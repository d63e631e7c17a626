package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ForkJoinWorkerThread;

/** The JVM's threads, and whether any of the program's can still move. */
final class Crowd {
    static final int STILL = 0;
    /** It seems to wait, but something that has no hook may just have woken it. */
    static final int UNSURE = 1;
    static final int MOVES = 2;
    /** A wait whose limit is closer than this to the end of a hold may still run out because of that. */
    static final long MARGIN_NANOS = 1_000_000_000;

    /** By then a thread that was unparked has run, unless it was waiting for something else. */
    private static final long WAKING_NANOS = 20_000_000;
    /** A thread that an earlier test has left behind, and that was at work in so many looks in a row, will never stand still. */
    private static final int LOOKS_AT_LEFTOVER = 100;
    private static final int MOST_VIRTUAL = 10_000;
    private static final String[] IO_CLASSES = {"java.net.", "sun.nio.", "java.io.FileInputStream", "io.netty.", "java.lang.Process", "java.lang.UNIXProcess"};
    private static final String[] IO_WORDS = {"read", "accept", "poll", "wait", "select", "receive"};
    /** No thread group lists these. Guards itself. */
    private static final List<WeakReference<Thread>> VIRTUAL = new ArrayList<>();

    private Crowd() {}

    static boolean isVirtual(Thread thread) {
        return thread.getClass().getName().equals("java.lang.VirtualThread");
    }

    /** A carrier, a poller, a cleaner and their like. */
    static boolean servesJdk(Thread thread) {
        String type = thread.getClass().getName();
        return type.startsWith("jdk.internal.misc.") || type.startsWith("sun.misc.") || thread instanceof Warden;
    }

    static void addVirtual(Thread thread) {
        synchronized (VIRTUAL) {
            if (VIRTUAL.size() < MOST_VIRTUAL) {
                VIRTUAL.add(new WeakReference<>(thread));
            }
        }
    }

    static ThreadGroup root() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        return root;
    }

    /** Null if they cannot all be listed. */
    static List<Thread> all() {
        List<Thread> all;
        try {
            Thread[] threads = new Thread[2 * root().activeCount() + 16];
            all = new ArrayList<>(Arrays.asList(threads).subList(0, root().enumerate(threads)));
        } catch (SecurityException e) {
            return null;
        }
        synchronized (VIRTUAL) {
            boolean hasMissedSome = VIRTUAL.size() == MOST_VIRTUAL;
            for (int at = VIRTUAL.size() - 1; at >= 0; at--) {
                Thread thread = VIRTUAL.get(at).get();
                if (thread == null || thread.getState() == Thread.State.TERMINATED) {
                    VIRTUAL.remove(at);
                } else {
                    all.add(thread);
                }
            }
            return hasMissedSome ? null : all;
        }
    }

    /** What this kind keeps for {@code thread}. Null unless it runs tests or works for the program. */
    static ThreadDelays ofProgram(Thread thread, Scope scope) {
        ThreadState state = servesJdk(thread) ? null : ThreadState.of(thread);
        ThreadDelays delays = state == null ? null : ThreadDelays.of(state);
        return delays != null && (delays.isTestOf(scope) || delays.worksForProgram) ? delays : null;
    }

    /** The most that any thread may do before {@code end}. Only a look with stacks tells a wait for input from work. */
    static int motion(Scope scope, long end, boolean sleepersMove, boolean withStacks) {
        List<Thread> threads = all();
        int most = threads == null ? MOVES : STILL;
        List<Thread> runnable = new ArrayList<>();
        for (int at = 0; most != MOVES && at < threads.size(); at++) {
            Thread thread = threads.get(at);
            ThreadDelays delays = ofProgram(thread, scope);
            Hold hold = delays == null ? null : delays.hold;
            if (hold != null) {
                most = hold.isOver() || sleepersMove && !hold.endsInStandstill && hold.end - end < 0 ? MOVES : most;
            } else if (delays != null && thread.getState() == Thread.State.RUNNABLE) {
                runnable.add(thread);
            } else if (delays != null) {
                delays.busyLooks = 0;
                most = Math.max(most, motionOfWaiter(thread, delays, end, sleepersMove));
            }
        }
        for (int at = 0; most != MOVES && at < runnable.size(); at++) {
            ThreadState state = ThreadState.of(runnable.get(at));
            ThreadDelays delays = ThreadDelays.of(state);
            boolean isLeftOver = state.ownScope() == null && delays.lastWorkedFor != scope;
            if (!isLeftOver || delays.busyLooks < LOOKS_AT_LEFTOVER) {
                most = withStacks && awaitsInput(runnable.get(at).getStackTrace()) ? UNSURE : MOVES;
                delays.busyLooks = !withStacks ? delays.busyLooks : most == MOVES ? delays.busyLooks + 1 : 0;
            }
        }
        return most;
    }

    private static int motionOfWaiter(Thread thread, ThreadDelays delays, long end, boolean sleepersMove) {
        Thread.State state = thread.getState();
        if (state == Thread.State.TERMINATED) {
            return STILL;
        }
        if (state == Thread.State.BLOCKED) {
            return UNSURE;
        }
        if (state == Thread.State.RUNNABLE || thread.isInterrupted() || delays.wasWokenWithin(WAKING_NANOS)) {
            return MOVES;
        }
        if (state == Thread.State.TIMED_WAITING && sleepersMove && (delays.sleeps || !delays.waitsPast(end + MARGIN_NANOS))) {
            return MOVES;
        }
        return thread instanceof ForkJoinWorkerThread || isVirtual(thread) ? UNSURE : STILL;
    }

    /** Early releases of JDK 21 give a virtual thread the state of an endless wait even then. */
    static boolean waitsWithLimit(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (frame.getMethodName().equals("parkNanos")) {
                return true;
            }
        }
        return false;
    }

    private static boolean awaitsInput(StackTraceElement[] stack) {
        if (stack.length == 0 || !stack[0].isNativeMethod() || !Frames.isIn(IO_CLASSES, stack[0])) {
            return false;
        }
        String method = stack[0].getMethodName().toLowerCase(Locale.ROOT);
        for (String word : IO_WORDS) {
            if (method.contains(word)) {
                return true;
            }
        }
        return false;
    }
}
