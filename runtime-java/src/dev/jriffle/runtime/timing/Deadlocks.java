package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Line;
import dev.jriffle.runtime.wire.Log;
import dev.jriffle.runtime.wire.Stderr;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Ends the JVM as soon as its test can never go on, and says why. */
final class Deadlocks {
    private static final int EXIT_STUCK = 1;
    /** In a row. One look may mix what was true at different moments. */
    private static final int LOOKS_AT_CYCLE = 2;
    /** With no cycle, a garbage collection may still end a wait. */
    private static final int LOOKS_AT_SILENCE = 16;
    /** A test that waits for longer than this has not made its deadlock on purpose. */
    private static final long PATIENCE_SECONDS = 3;
    private static final int MOST_TOLD = 6;

    /** Those of the deadlocks that earlier tests have made on purpose. */
    private final List<Thread> leftBehind = new ArrayList<>();
    private int cycles;
    private int silences;
    private int wakings;

    void forget() {
        cycles = 0;
        silences = 0;
    }

    void lookAt(DelayPlan plan, Scope scope) {
        List<Thread> threads = scope.hasEnded() ? null : Crowd.all();
        if (threads == null) {
            forget();
            return;
        }
        List<Thread> unknown = new ArrayList<>(threads);
        unknown.removeAll(leftBehind);
        List<LockWait> cycle = LockWait.cycleAmong(unknown);
        if (!cycle.isEmpty() && !isOf(scope, cycle)) {
            for (LockWait wait : cycle) {
                leftBehind.add(wait.waiter);
            }
            cycle.clear();
        }
        cycles = cycle.isEmpty() ? 0 : cycles + 1;
        if (cycles >= LOOKS_AT_CYCLE && isFatal(cycle, plan, scope)) {
            tellCycle(cycle, plan, scope);
        }
        // Threads that wake each other in turn all seem to wait, since each is woken well before it runs.
        boolean hasStirred = wakings != Delays.wakings;
        wakings = Delays.wakings;
        // A program may be waiting for a signal of the system.
        silences = !hasStirred && !scope.name.isEmpty() && areAllSilent(threads) ? silences + 1 : 0;
        if (silences >= LOOKS_AT_SILENCE) {
            tellSilence(threads, plan, scope);
        }
    }

    /** Whether one of its threads belongs to a test or a class that is still running, or has done something for it. */
    private static boolean isOf(Scope scope, List<LockWait> cycle) {
        for (LockWait wait : cycle) {
            ThreadState state = ThreadState.of(wait.waiter);
            if (state == null || state.ownScope() != null || ThreadDelays.of(state).lastWorkedFor == scope) {
                return true;
            }
        }
        return false;
    }

    /** A search only tries the tests that make no cycle by themselves, so there a lasting one is enough. */
    private static boolean isFatal(List<LockWait> cycle, DelayPlan plan, Scope scope) {
        boolean isLasting = true;
        for (LockWait wait : cycle) {
            isLasting &= !wait.isInterruptible();
        }
        long horizon = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS) - Crowd.MARGIN_NANOS;
        return isLasting && plan.isExplicit || Crowd.motion(scope, horizon, true, true) != Crowd.MOVES;
    }

    /** Whether nothing in the JVM will ever run again. Stacks are taken only if the states do not tell. */
    private static boolean areAllSilent(List<Thread> threads) {
        List<Thread> doubtful = new ArrayList<>();
        for (Thread thread : threads) {
            Thread.State state = thread.getState();
            boolean isOfSystem = Crowd.servesJdk(thread) || thread.getThreadGroup() == Crowd.root();
            if (state == Thread.State.RUNNABLE ? !isBystander(thread) : state == Thread.State.TIMED_WAITING ? !isOfSystem : Crowd.isVirtual(thread)) {
                if (state == Thread.State.RUNNABLE) {
                    return false;
                }
                doubtful.add(thread);
            }
        }
        for (Thread thread : doubtful) {
            StackTraceElement[] stack = thread.getStackTrace();
            if (thread.getState() == Thread.State.TIMED_WAITING ? !isIdleWorker(stack) || has(stack, "DelayedWorkQueue.")
                    : has(stack, "sun.nio.ch.") || Crowd.waitsWithLimit(stack)) {
                return false;
            }
        }
        return true;
    }

    /** These are always runnable, and wake no test. The one named jriffle reads the plans of a warm JVM. */
    private static boolean isBystander(Thread thread) {
        String name = thread.getName();
        return thread instanceof Warden || name.equals("jriffle") || name.equals("Reference Handler") || name.equals("Signal Dispatcher")
                || name.equals("Notification Thread") || name.equals("Attach Listener") || name.equals("VirtualThread-unblocker");
    }

    private static boolean isIdleWorker(StackTraceElement[] stack) {
        return has(stack, "ThreadPoolExecutor.getTask") || has(stack, "ForkJoinPool.runWorker") && !has(stack, "ForkJoinTask.doExec");
    }

    private static boolean has(StackTraceElement[] stack, String part) {
        for (StackTraceElement frame : stack) {
            if ((frame.getClassName() + "." + frame.getMethodName()).contains(part)) {
                return true;
            }
        }
        return false;
    }

    private static void tellCycle(List<LockWait> cycle, DelayPlan plan, Scope scope) {
        plan.trace.tellLocks();
        List<String> parts = new ArrayList<>();
        for (LockWait wait : cycle) {
            StackTraceElement[] stack = wait.waiter.getStackTrace();
            line("deadlock", wait.waiter, stack, plan, scope).subject(wait.lock).extra(3, ThreadDelays.label(wait.owner, scope)).write();
            parts.add(nameOf(wait.waiter) + " waits at " + Frames.siteOf(stack) + " for a " + wait.lock + " that " + nameOf(wait.owner) + " holds");
        }
        end(String.join(", and ", parts));
    }

    private static void tellSilence(List<Thread> threads, DelayPlan plan, Scope scope) {
        List<String> parts = new ArrayList<>();
        for (Thread thread : threads) {
            StackTraceElement[] stack = thread.getStackTrace();
            StackTraceElement waiter = Frames.firstOutsideJdk(stack);
            if (parts.size() < MOST_TOLD && Crowd.ofProgram(thread, scope) != null && waiter != null && !Frames.isFramework(waiter) && !isIdleWorker(stack)) {
                line("stuck", thread, stack, plan, scope).write();
                parts.add(nameOf(thread) + " waits at " + Frames.print(waiter));
            }
        }
        end("no thread can ever go on" + (parts.isEmpty() ? "" : ", as " + String.join(", and ", parts)));
    }

    private static String nameOf(Thread thread) {
        return thread.getName().isEmpty() ? "a virtual thread" : thread.getName();
    }

    private static Line line(String atom, Thread thread, StackTraceElement[] stack, DelayPlan plan, Scope scope) {
        return plan.settings.line(scope.name, atom).stack(Frames.describe(stack)).extra(0, Frames.siteOf(stack)).extra(2, ThreadDelays.label(thread, scope));
    }

    private static void end(String message) {
        Log.write("event\t{\"event\":\"stuck\",\"message\":\"" + Line.plain(message).replace('\\', '/').replace('"', '\'') + "\"}");
        Stderr.say("deadlock: " + message);
        Runtime.getRuntime().halt(EXIT_STUCK);
    }
}
