package dev.jriffle.runtime;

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
    private static boolean isRevised;
    private static boolean seedIsOdd;
    private static Filter filter;
    private static Recorder recorder;
    private static boolean followsTests;
    private static boolean decidesEachCall;

    private Choices() {}

    static void start(Settings settings) {
        seed = Mix.of(settings.seed, "orders");
        filter = settings.filter;
        recorder = settings.recorder;
        drawsAnew = Mode.drawsAnew(settings.mode);
        isControl = settings.isControl;
        isRevised = Mode.isRevised(settings.mode);
        seedIsOdd = (settings.seed & 1) != 0;
        if (isRevised) {
            Order.followInsertion();
        }
        if (isControl) {
            Order.prepare(seed, Order.AS_STOCK);
        }
        long order = settings.mode == Mode.REVERSE ? Order.REVERSE : Order.seeded(seed);
        if (drawsAnew || recorder != null) {
            Order.prepareAll(seed);
        } else {
            Order.prepare(seed, order);
        }
        fixedOrder = order;
        decidesEachCall = drawsAnew || filter != null || recorder != null;
    }

    /** From now on, each choice is put to the {@link Harness}. */
    static void followTests() {
        followsTests = isOn();
        decidesEachCall |= followsTests;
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
    public static boolean isRevised() {
        return isRevised;
    }

    /** Whether the user has asked for an API that {@code stable2} and {@code full2} otherwise leave alone. */
    public static boolean isOptedIn(String api) {
        return isRevised && filter != null && filter.includesByName(api);
    }

    /** The APIs that {@code reverse} leaves alone are reversed by odd seeds, so that any two items do get swapped. */
    public static boolean reversesRevisedApis() {
        return isRevised && seedIsOdd;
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
                order = decide(api, subject, content, thread);
            } else if (!Harness.admitsChoice(thread)) {
                // A pause is ignored, as it is without an agent, so that an ID means the same either way.
                order = Order.STOCK;
            }
        }
        return isControl && order != Order.STOCK ? Order.AS_STOCK : order;
    }

    /** Rearranges an array, on which the result of another shuffled API may be built. */
    static Object[] forResult(String api, ArrayChoice choice, int content) {
        Object[] arranged = choice.inOrder(decide(api, choice, content, ThreadState.current()));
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

    private static long decide(String api, Object subject, int content, ThreadState thread) {
        if (thread.pauses > 0) {
            return thread.pausedOrder;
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
            order = Order.seeded(Mix.of(key, thread.encounter(key)));
        }
        return recorder == null || recorder.chooses(api, subject, order, thread) ? order : unchosen(api);
    }

    /** The stock order of {@code Set.of} would make each trial of {@code jriffle debug} a toss of a coin. */
    private static long unchosen(String api) {
        if (!api.equals("Set.of")) {
            return Order.STOCK;
        }
        return recorder.othersSeed == 0 ? Order.FORWARD : Order.seeded(Mix.of(0, recorder.othersSeed));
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
