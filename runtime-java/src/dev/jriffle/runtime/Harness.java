package dev.jriffle.runtime;

import java.util.ArrayList;
import java.util.TreeMap;

/** What the test agent tells the runtime, and asks of it. Like {@link Choices}, it has no static initializer. */
public final class Harness {
    private static String id;
    /** Not atomic: a lock on the hot path would cost more than an exact count is worth. */
    private static long choices;
    private static ArrayList<Scope> running;
    /** How often each start or call has happened in this JVM, by its key. */
    private static TreeMap<Long, Integer> occurrences;
    /** The innermost running scope, while there is exactly one. */
    private static volatile Scope sole;

    private static volatile int repeats;

    private Harness() {}

    static void start(String executionId) {
        id = executionId;
    }

    /** Starts to count choices and to follow tests. Returns the execution ID, in mode {@code off} too. */
    public static synchronized String attach() {
        if (running == null) {
            running = new ArrayList<>();
            occurrences = new TreeMap<>();
            // Loading it later, inside a choice, would need choices itself.
            Scope.class.getName();
            Choices.followTests();
        }
        return id;
    }

    static boolean isAttached() {
        return running != null;
    }

    /** The driver begins to run tests that it has run before. */
    public static void repeating() {
        repeats++;
    }

    public static int repeats() {
        return repeats;
    }

    /** How many choices were made since {@link #attach}. Threads that race may lose a few. */
    public static long choices() {
        return choices;
    }

    /**
     * A test or a class begins on this thread, which forgets what ran before.
     *
     * @param signature the name, with whatever tells it from another test of that name
     * @param parent what this method returned for the scope around it, or null
     * @return the argument for {@link #testEnded}
     */
    public static Object testStarted(String name, String signature, boolean unshuffled, Object parent) {
        if (!Choices.isOn() && !Varied.isOn()) {
            return null;
        }
        ThreadState thread = ThreadState.current();
        Scope scope = new Scope(name, signature, unshuffled, (Scope) parent, thread);
        update(scope, true);
        thread.scope = scope;
        restart(signature);
        return scope;
    }

    public static void testEnded(Object started) {
        Scope scope = (Scope) started;
        if (scope == null) {
            return;
        }
        scope.ended = true;
        update(scope, false);
        ThreadState thread = ThreadState.current();
        if (thread.scope == scope) {
            thread.scope = scope.previous;
        }
        if (Choices.isOn()) {
            // Not the key of the class's start, or its tear-down would repeat the hashes of its set-up.
            IdentityHashes.restartCurrentThread(Mix.of(1, (scope.parent == null ? scope : scope.parent).signature));
        }
    }

    /** Makes this thread's next choices and hashes follow from the seed and {@code name}, and from how often that was given before. */
    public static void restart(String name) {
        if (Choices.isOn()) {
            long key = Mix.of(0, name);
            int earlier = countOccurrence(key);
            IdentityHashes.restartCurrentThread(earlier == 0 ? key : Mix.of(key, earlier));
        } else if (Varied.isOn() && ThreadState.current().scope != null) {
            // What a constructor starts counts for the class, and must not depend on the instances before it.
            ThreadState.current().scope.openDelayAccount();
        }
    }

    /**
     * The framework is about to call a test method, a set-up or a tear-down. Since the start it has
     * drawn hashes of its own, and more of them for the first test of a JVM.
     */
    public static void calling(String method) {
        ThreadState thread = Choices.isOn() ? ThreadState.current() : null;
        if (thread != null && thread.scope != null && !thread.scope.ended) {
            long key = Mix.of(Mix.of(2, thread.scope.signature), method);
            IdentityHashes.rekey(thread, Mix.of(key, countOccurrence(key)));
        }
    }

    /** Returns the count so far. A test that runs again must not draw the hashes of objects that it may have kept. */
    private static synchronized int countOccurrence(long key) {
        int earlier = occurrences.getOrDefault(key, 0);
        occurrences.put(key, earlier + 1);
        return earlier;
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

    /** The scope that a thread works for, or null if that is unknown. */
    static Scope scopeOf(ThreadState thread) {
        Scope scope = thread.scope;
        boolean runs = scope != null && !scope.ended;
        if (runs && (scope.owner == thread || scope.runningChildren == 0)) {
            return scope;
        }
        // A pool's thread outlives the test or the set-up that started it.
        Scope only = sole;
        return only != null ? only : runs ? scope : null;
    }

    /** Counts a choice, unless it is made for an unshuffled test. */
    static boolean admitsChoice(ThreadState thread) {
        Scope scope = scopeOf(thread);
        if (scope != null && scope.unshuffled) {
            return false;
        }
        choices++;
        return true;
    }
}
