package java.util;

import dev.jriffle.runtime.WallClock;
import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Direction;
import dev.jriffle.runtime.collections.Results;

/** The runtime as the JDK's other modules see it. They all read this package, so no flag has to export one. */
public final class ShuffledModules {
    private ShuffledModules() {}

    /** A program need not use the modules that jriffle patches, so their absence deserves no warning. */
    public static boolean hidesWarning(String option, String module) {
        return option.equals("--patch-module") && (module.equals("java.desktop") || module.equals("java.xml") || module.equals("java.management"));
    }

    /** A time of the real clock, on the one that the program sees. */
    public static long shifted(long epochMillis) {
        return WallClock.shifted(epochMillis);
    }

    /** The default descriptor is known by its index, so it keeps its place. */
    public static Object[] descriptors(Object[] stock, int defaultIndex, String api) {
        if (!Choices.isOn() || stock == null || defaultIndex < 0 || defaultIndex >= stock.length) {
            return Results.swapping(stock, api);
        }
        List<Object> others = new ArrayList<>(Arrays.asList(stock));
        others.remove(defaultIndex);
        List<Object> result = new ArrayList<>(Arrays.asList(Results.swapping(others.toArray(), api)));
        result.add(defaultIndex, stock[defaultIndex]);
        return result.toArray(stock.clone());
    }

    /** Whether the direction that an object holds, which may be null, has to be chosen now. */
    public static boolean needsDirection(Object direction) {
        return Choices.swapsPairs() && (direction == null || !((Direction) direction).isCurrent());
    }

    /** @param names at least two distinct objects */
    public static Object chooseDirection(Object[] names, String api) {
        return new Direction(names, api);
    }

    public static boolean isReversed(Object direction) {
        return direction != null && ((Direction) direction).isReversed;
    }
}
