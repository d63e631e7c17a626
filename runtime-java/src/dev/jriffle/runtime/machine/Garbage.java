package dev.jriffle.runtime.machine;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.Slot;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Settings;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;

/** Collects garbage just before a weak read. It is a real collection, so it clears only what could be cleared. This class has no static initializer. */
public final class Garbage {
    /** In one test. Each costs a stack trace. */
    private static final int MOST_LOOKS = 256;
    private static final int MOST_COLLECTIONS = 6;
    /** Collections that clear nothing may take this long, and a share of the JVM's time on top. */
    private static final long FREE_NANOS = 1_000_000_000;
    private static final int SHARE = 20;
    private static final long MOST_ENQUEUING_NANOS = 200_000_000;
    /** For the references that the collector hands over after the one that is watched. */
    private static final long SETTLING_NANOS = 2_000_000;

    /** Null while nothing is collected. */
    static Garbage current;

    private final Settings settings;
    private final String[] conduits = {"java.util.WeakHashMap", "java.util.AbstractMap", "java.util.Collections$", "java.util.Map"};
    private final long began = System.nanoTime();
    private final Slot<Counts> counts = new Slot<Counts>() {
        @Override
        protected Counts create() {
            return new Counts();
        }
    };
    private long wasted;
    /** In a control, what a collection must not clear. */
    private volatile Object held;

    private static final class Counts {
        int looks;
        int collections;
    }

    Garbage(Settings settings) {
        this.settings = settings;
    }

    /** Such a class fills a cleared entry again, and reads too often to collect for. */
    static boolean keepsOwnCaches(String className) {
        String[] frameworks = {"org.springframework.", "org.hibernate.", "org.aspectj.", "com.fasterxml.", "tools.jackson.", "kotlin.", "scala.", "javassist."};
        return Frames.isPlumbing(className) || Frames.startsWithAny(className, frameworks);
    }

    public static void reading(Object reference) {
        Garbage garbage = current;
        if (garbage != null && reference instanceof WeakReference<?>) {
            garbage.beforeRead(reference);
        }
    }

    public static void readingMap(Object map, int size) {
        Garbage garbage = current;
        if (garbage != null && size > 0) {
            garbage.beforeRead(map);
        }
    }

    private void beforeRead(Object holder) {
        ThreadState thread = ThreadState.current();
        Scope scope = thread.isInside() ? null : Harness.scopeOf(thread);
        Counts seen = scope == null ? null : counts.of(scope);
        if (seen == null || seen.collections >= MOST_COLLECTIONS || seen.looks++ >= MOST_LOOKS) {
            return;
        }
        StackTraceElement[] stack = Frames.here();
        int site = Frames.programsCall(stack, conduits);
        if (site < 0 || keepsOwnCaches(stack[site].getClassName())) {
            return;
        }
        String key = "collection@" + Frames.print(stack[site]);
        int call = scope.number(key);
        boolean isDue = Integer.bitCount(call) == 1 && wasted < FREE_NANOS + (System.nanoTime() - began) / SHARE;
        if (settings.answer(key, call, scope.name, isDue ? "now" : null) == null || !Harness.admitsChoice(thread)) {
            return;
        }
        Harness.enter();
        try {
            if (isWorthCollecting(holder)) {
                seen.collections++;
                collect(holder);
                if (!settings.isControl()) {
                    settings.line(scope.name, key + "#" + call + "=now").stack(Frames.describe(stack)).write();
                }
            }
        } finally {
            Harness.leave();
        }
    }

    /** A subclass may do anything in its own methods, so those are not called. */
    private static boolean isWorthCollecting(Object holder) {
        try {
            boolean isMap = holder instanceof Map<?, ?>;
            if (!Frames.isSurelyJdk(holder.getClass().getMethod(isMap ? "size" : "get").getDeclaringClass().getName())) {
                return false;
            }
            Object target = isMap ? holder : ((Reference<?>) holder).get();
            return target != null && !(target instanceof Class<?> || target instanceof ClassLoader || target instanceof Thread);
        } catch (NoSuchMethodException | LinkageError e) {
            return false;
        }
    }

    private static int sizeOf(Object holder) {
        return holder instanceof Map<?, ?> ? ((Map<?, ?>) holder).size() : ((Reference<?>) holder).get() == null ? 0 : 1;
    }

    private void collect(Object holder) {
        long start = System.nanoTime();
        int before = sizeOf(holder);
        if (settings.isControl()) {
            held = holder instanceof Map<?, ?> ? ((Map<?, ?>) holder).keySet().toArray() : ((Reference<?>) holder).get();
        }
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> watched = new WeakReference<>(new Object(), queue);
        System.gc();
        // A map drops an entry only once another thread has put it in a queue. A real wait would end a tick of the clock, or pass for the program's own.
        long collected = System.nanoTime();
        while (holder instanceof Map<?, ?> && watched.get() == null && queue.poll() == null && System.nanoTime() - collected < MOST_ENQUEUING_NANOS) {
            Thread.yield();
        }
        for (long enqueued = System.nanoTime(); holder instanceof Map<?, ?> && System.nanoTime() - enqueued < SETTLING_NANOS; ) {
            Thread.yield();
        }
        wasted += sizeOf(holder) < before ? 0 : System.nanoTime() - start;
    }
}
