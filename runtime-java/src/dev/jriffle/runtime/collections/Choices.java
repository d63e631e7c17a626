package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Mix;
import dev.jriffle.runtime.Recorder;
import dev.jriffle.runtime.ThreadState;

/**
 * Decides the order of each call.
 *
 * <p>Hooks call this before the VM is up. The fields' default values mean "stock", so the class
 * must have no static initializer.
 */
public final class Choices {
    private static long seed;
    /** The order of every call in {@code reverse} and {@code stable}. */
    private static long fixedOrder;
    private static boolean drawsAnew;
    private static boolean isControl;
    private static boolean followsInsertion;
    private static boolean swapsPairs;
    private static long othersSeed;
    private static Filter filter;
    private static Recorder recorder;
    private static boolean followsTests;
    private static boolean decidesEachCall;

    private Choices() {}

    static void start(Execution execution, Recorder given) {
        seed = Mix.of(execution.seed, "orders");
        othersSeed = execution.othersSeed;
        filter = execution.filter;
        recorder = given;
        drawsAnew = Mode.drawsAnew(execution.mode);
        isControl = execution.isControl;
        followsInsertion = Mode.followsInsertion(execution.mode);
        swapsPairs = execution.mode == Mode.REVERSE || (execution.seed & 1) != 0;
        Order.followInsertion(followsInsertion);
        if (isControl) {
            Order.prepare(seed, Order.AS_STOCK);
        }
        long order = execution.mode == Mode.REVERSE ? Order.REVERSE : Order.seeded(seed);
        if (drawsAnew || recorder != null) {
            Order.prepareAll(seed);
        } else {
            Order.prepare(seed, order);
        }
        fixedOrder = order;
        decidesEachCall = drawsAnew || filter != null || recorder != null;
    }

    static void stop() {
        fixedOrder = Order.STOCK;
        decidesEachCall = false;
        followsTests = false;
        drawsAnew = false;
        isControl = false;
        filter = null;
        recorder = null;
    }

    /** From now on, each choice is put to the {@link Harness}. */
    static void followTests() {
        followsTests = true;
        decidesEachCall = true;
    }

    /** False during boot and in mode {@code off}. */
    public static boolean isOn() {
        return fixedOrder != Order.STOCK;
    }

    /** True in {@code full}. Otherwise {@code content} is ignored, and a caller can spare itself the work. */
    public static boolean drawsAnew() {
        return drawsAnew;
    }

    /** True in {@code stable2} and {@code full2}. */
    static boolean followsInsertion() {
        return followsInsertion;
    }

    /** Whether the user has asked for an API that is otherwise left alone. */
    public static boolean isOptedIn(String api) {
        return filter != null && filter.includesByName(api);
    }

    /** True in {@code reverse} and for an odd seed, which turn the arrays of {@link Results#swapping} round. */
    public static boolean swapsPairs() {
        return swapsPairs;
    }

    /**
     * The order for one traversal of a collection, or {@link Order#STOCK}.
     *
     * @param subject the map, the collection or an {@link Orderings.Subject}, for {@code jriffle debug} to show
     * @param content any summary of the collection that is the same from run to run
     */
    public static long forTraversal(String api, Object subject, int content) {
        long order = forChainedTable(api, subject, content);
        return isControl ? Order.STOCK : order;
    }

    /** As {@link #forTraversal}, for a walk that can also follow {@link Order#AS_STOCK}. */
    public static long forChainedTable(String api, Object subject, int content) {
        long order = fixedOrder;
        if (decidesEachCall) {
            ThreadState thread = ThreadState.current();
            if (drawsAnew || filter != null || recorder != null) {
                order = decide(api, subject, content, false, thread);
            } else if (!Harness.admitsChoice(thread)) {
                // A pause is ignored, as it is without an agent, so that an ID means the same either way.
                order = Order.STOCK;
            }
        }
        return isControl && order != Order.STOCK ? Order.AS_STOCK : order;
    }

    /** Rearranges an array, on which the result of another shuffled API may be built. */
    static Object[] forResult(String api, ArrayChoice choice, int content) {
        // IDs of `full` were given out before it varied these APIs, whose contents must not evict the counts of others.
        boolean isApart = choice.isSwapping() && !followsInsertion;
        Object[] arranged = choice.inOrder(decide(api, choice, content, isApart, ThreadState.current()));
        return isControl ? choice.inOrder(Order.STOCK) : arranged;
    }

    public static void classLoaded(Class<?> type) {
        if (filter != null) {
            filter.classLoaded(type);
        }
    }

    public static Class<?> bootClassFound(Class<?> type) {
        if (type != null) {
            classLoaded(type);
        }
        return type;
    }

    private static long decide(String api, Object subject, int content, boolean isApart, ThreadState thread) {
        if (thread.pauses > 0) {
            return ThreadOrders.current().pausedOrder;
        }
        if (filter != null && !filter.allowsCurrentCall(api, thread)) {
            return Order.STOCK;
        }
        if (followsTests && !Harness.admitsChoice(thread)) {
            return Order.STOCK;
        }
        long order = fixedOrder;
        if (drawsAnew) {
            long key = Mix.of(seed + api.hashCode(), content);
            order = Order.seeded(Mix.of(key, ThreadOrders.current().encounter(key, isApart)));
        }
        return recorder == null || recorder.chooses(api, new Orderings(api, subject, order)) ? order : unchosen(api);
    }

    /** The stock order of {@code Set.of} would make each trial of {@code jriffle debug} a toss of a coin. */
    private static long unchosen(String api) {
        if (!api.equals("Set.of")) {
            return Order.STOCK;
        }
        return othersSeed == 0 ? Order.FORWARD : Order.seeded(Mix.of(0, othersSeed));
    }

    /** Until {@link #resume}, results on this thread keep their stock order. */
    public static void pause() {
        if (isOn()) {
            ThreadState.current().pauses++;
        }
    }

    public static void resume() {
        if (isOn()) {
            ThreadState.current().pauses--;
        }
    }
}
