package dev.jriffle.runtime;

import java.util.ArrayList;
import java.util.Arrays;

/** Follows threads and tests, and tells the kinds that are on. Hooks call it before the VM is up, so it has no static initializer. */
public final class Harness {
    /** Those that are on. Null during boot. */
    static Kind[] kinds;

    /** Not atomic: a lock on the hot path would cost more than an exact count is worth. */
    private static long choices;
    /** The scope of everything until the agent attaches. */
    private static Scope whole;
    private static ArrayList<Scope> running;
    /** The innermost running scope, while there is exactly one. */
    private static volatile Scope sole;

    private Harness() {}

    public static void start() {
        whole = new Scope("", "", false, false, null, ThreadState.current());
        sole = whole;
        kinds = new Kind[0];
        choices = 0;
    }

    public static void stop() {
        Kind[] stopped = kinds;
        kinds = new Kind[0];
        for (Kind kind : stopped) {
            kind.stop();
        }
    }

    public static void switchOn(Kind kind) {
        Kind[] more = Arrays.copyOf(kinds, kinds.length + 1);
        more[kinds.length] = kind;
        kinds = more;
    }

    public static void programStarting() {
        // The threads that agents have started must not shift the keys of the program's.
        whole.owner.rekey(whole.owner.key());
        for (Kind kind : kinds) {
            kind.programStarting();
        }
    }

    /** Runs on the parent. Any hook that needs the child's state may call it first. */
    public static void threadStarting(Thread child) {
        if (kinds != null && kinds.length > 0 && ThreadState.of(child) == null) {
            ThreadState state = ThreadState.current().newChild(child);
            for (Kind kind : kinds) {
                kind.threadStarting(child, state);
            }
        }
    }

    /** Until {@link #leave}, this thread does jriffle's own work, which must make no choice and shift no later one. */
    public static void enter() {
        ThreadState thread = ThreadState.current();
        thread.depth++;
        thread.pauses++;
        for (Kind kind : kinds) {
            kind.entered();
        }
    }

    public static void leave() {
        for (Kind kind : kinds) {
            kind.left();
        }
        ThreadState thread = ThreadState.current();
        thread.pauses--;
        thread.depth--;
    }

    /** The agent follows tests from now on. */
    public static synchronized void attach() {
        running = new ArrayList<>();
        sole = null;
        for (Kind kind : kinds) {
            kind.attached();
        }
    }

    /**
     * A test or a class begins on this thread.
     *
     * @param parent what this method returned for the scope around it, or null
     * @return the argument for {@link #testEnded}
     */
    public static Object testStarted(String name, String signature, boolean unshuffled, boolean pooled, Object parent) {
        ThreadState thread = ThreadState.current();
        Scope scope = new Scope(name, signature, unshuffled, pooled, (Scope) parent, thread);
        update(scope, true);
        thread.scope = scope;
        for (Kind kind : kinds) {
            kind.scopeStarted(scope);
        }
        return scope;
    }

    public static void testEnded(Object started) {
        Scope scope = (Scope) started;
        scope.ended = true;
        update(scope, false);
        ThreadState thread = ThreadState.current();
        if (thread.scope == scope) {
            thread.scope = scope.previous;
        }
        for (Kind kind : kinds) {
            kind.scopeEnded(scope);
        }
    }

    public static void instantiating(String name) {
        Scope scope = ThreadState.current().ownScope();
        if (scope != null) {
            // A constructor's calls count for the class, and their numbers must not depend on the instances before it.
            scope.forgetCalls();
        }
        for (Kind kind : kinds) {
            kind.instantiating(name);
        }
    }

    public static void calling(String method) {
        for (Kind kind : kinds) {
            kind.calling(method);
        }
    }

    public static void repeating() {
        for (Kind kind : kinds) {
            kind.repeating();
        }
    }

    private static synchronized void update(Scope scope, boolean starts) {
        if (starts) {
            running.add(scope);
        } else {
            running.remove(scope);
        }
        if (scope.parent != null) {
            scope.parent.runningChildren += starts ? 1 : -1;
        }
        Scope innermost = null;
        int count = 0;
        for (int i = 0; i < running.size(); i++) {
            if (running.get(i).runningChildren == 0) {
                innermost = running.get(i);
                count++;
            }
        }
        sole = count == 1 ? innermost : null;
    }

    /** The scope that a thread works for. Null if that is unknown, as it is between two test classes. */
    public static Scope scopeOf(ThreadState thread) {
        Scope scope = thread.scope;
        boolean runs = scope != null && !scope.ended;
        if (runs && (scope.owner == thread || scope.runningChildren == 0)) {
            return scope;
        }
        // A pool's thread outlives the test or the set-up that started it.
        Scope only = sole;
        return only != null ? only : runs ? scope : null;
    }

    /** The name of the scope that a thread works for, as the plan and the log take it. */
    public static String during(ThreadState thread) {
        Scope scope = scopeOf(thread);
        return scope == null ? "" : scope.name;
    }

    /** Counts a choice, unless it is made for an unshuffled test. */
    public static boolean admitsChoice(ThreadState thread) {
        Scope scope = scopeOf(thread);
        if (scope != null && scope.unshuffled) {
            return false;
        }
        choices++;
        return true;
    }

    /** How many choices were made since {@link #attach}. Threads that race may lose a few. */
    public static long choices() {
        return choices;
    }
}
