package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Kind;
import dev.jriffle.runtime.Mix;
import dev.jriffle.runtime.Recorder;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Settings;
import java.util.TreeMap;

/** Unspecified orders and identity hashes. Each test restarts them from its name, so that it draws the same alone as in its suite. */
public final class CollectionsKind implements Kind {
    /** How often each start or call has happened in this JVM, by its key. */
    private final TreeMap<Long, Integer> occurrences = new TreeMap<>();

    @Override
    public String name() {
        return "collections";
    }

    @Override
    public boolean start(Settings settings) {
        IdentityHashes.bootEnded();
        Execution execution = Execution.of(settings);
        if (execution == null || execution.mode == Mode.OFF) {
            return false;
        }
        if (settings.isTraced() && settings.isOnlyChosen()) {
            Origins.start(settings);
        }
        Recorder recorder = Recorder.of(settings);
        // The generator of a control is dry for as long as its JVM lives.
        if (!execution.isControl || !settings.isWarm()) {
            IdentityHashes.start(execution, recorder);
        }
        Choices.start(execution, recorder);
        return true;
    }

    @Override
    public void stop() {
        Choices.stop();
        IdentityHashes.stop();
        Origins.stop();
    }

    @Override
    public void attached() {
        Choices.followTests();
    }

    @Override
    public void threadStarting(Thread child, ThreadState state) {
        IdentityHashes.prepareThread(ThreadOrders.attach(child, state));
    }

    @Override
    public void scopeStarted(Scope scope) {
        restart(scope.signature);
    }

    @Override
    public void scopeEnded(Scope scope) {
        // Not the key of the class's start, or its tear-down would repeat the hashes of its set-up.
        IdentityHashes.restartCurrentThread(Mix.of(1, (scope.parent == null ? scope : scope.parent).signature));
    }

    @Override
    public void instantiating(String name) {
        restart("new " + name);
    }

    /** Since the start, the framework has drawn hashes of its own, and more of them for the first test of a JVM. */
    @Override
    public void calling(String method) {
        Scope scope = ThreadState.current().ownScope();
        if (scope != null) {
            long key = Mix.of(Mix.of(2, scope.signature), method);
            IdentityHashes.rekey(ThreadOrders.current(), Mix.of(key, countOccurrence(key)));
        }
    }

    @Override
    public void entered() {
        IdentityHashes.beginDetour();
    }

    @Override
    public void left() {
        IdentityHashes.endDetour();
    }

    /** Makes this thread's next choices and hashes follow from the seed and {@code name}, and from how often that was given before. */
    private void restart(String name) {
        long key = Mix.of(0, name);
        int earlier = countOccurrence(key);
        IdentityHashes.restartCurrentThread(earlier == 0 ? key : Mix.of(key, earlier));
    }

    /** Returns the count so far. A test that runs again must not draw the hashes of objects that it may have kept. */
    private synchronized int countOccurrence(long key) {
        int earlier = occurrences.getOrDefault(key, 0);
        occurrences.put(key, earlier + 1);
        return earlier;
    }
}
