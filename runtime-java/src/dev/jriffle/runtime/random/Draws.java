package dev.jriffle.runtime.random;

import dev.jriffle.runtime.random.Forcer.Forced;
import java.math.BigInteger;
import java.util.UUID;

/** The hooks. Each gets the real value, and gives it back unless the draw is forced. This class has no static initializer. */
public final class Draws {
    /** Null while the kind is off. */
    static Forcer forcer;

    private Draws() {}

    public static void unseeded(Object generator) {
        if (forcer != null) {
            forcer.unseeded.add(generator);
        }
    }

    public static Object created(Object generator) {
        unseeded(generator);
        return generator;
    }

    public static Object split(Object generator, Object parent) {
        return forcer != null && forcer.unseeded.holds(parent) ? created(generator) : generator;
    }

    public static void seeded(Object generator) {
        if (forcer != null) {
            forcer.unseeded.remove(generator);
        }
    }

    public static int anyInt(int real, Object generator) {
        return intBetween(real, generator, 0, 0);
    }

    public static int intBelow(int real, Object generator, int bound) {
        return intBetween(real, generator, 0, bound);
    }

    /** The JDK's streams pass an empty range for the whole one. */
    public static int intBetween(int real, Object generator, int origin, int bound) {
        return forcer == null ? real : (int) integer("nextInt", real, generator, origin, bound, Integer.MIN_VALUE);
    }

    public static long anyLong(long real, Object generator) {
        return longBetween(real, generator, 0, 0);
    }

    public static long longBelow(long real, Object generator, long bound) {
        return longBetween(real, generator, 0, bound);
    }

    public static long longBetween(long real, Object generator, long origin, long bound) {
        return forcer == null ? real : integer("nextLong", real, generator, origin, bound, Long.MIN_VALUE);
    }

    private static long integer(String api, long real, Object generator, long origin, long bound, long least) {
        boolean isWhole = origin >= bound;
        Forced forced = forcer.force(api, generator, isWhole ? -2.0 * least : bound - origin > 0 ? bound - origin : 0x1p63);
        if (forced == null) {
            return real;
        }
        BigInteger first = BigInteger.valueOf(isWhole ? least : origin);
        BigInteger size = (isWhole ? first.negate() : BigInteger.valueOf(bound)).subtract(first);
        BigInteger position = new BigInteger(Long.toUnsignedString(forced.position));
        return forced.gives(call(api, isWhole, origin == 0, origin, bound), first.add(size.multiply(position).shiftRight(64)).longValue());
    }

    private static String call(String api, boolean isWhole, boolean isFromZero, Object origin, Object bound) {
        return api + "(" + (isWhole ? "" : isFromZero ? bound : origin + ", " + bound) + ")";
    }

    public static double mathRandom(double real) {
        Forced forced = forcer == null ? null : forcer.force("Math.random", null, 0x1p53);
        return forced == null ? real : forced.gives("Math.random()", Place.fraction(forced.position));
    }

    public static double anyDouble(double real, Object generator) {
        return doubleBetween(real, generator, 0, 1);
    }

    public static double doubleBelow(double real, Object generator, double bound) {
        return doubleBetween(real, generator, 0, bound);
    }

    public static double doubleBetween(double real, Object generator, double origin, double bound) {
        Forced forced = forcer == null ? null : forcer.force("nextDouble", generator, 0x1p53);
        if (forced == null) {
            return real;
        }
        boolean isWhole = origin >= bound || origin == 0 && bound == 1;
        double fraction = Place.fraction(forced.position);
        double value = isWhole ? fraction : Math.min(between(origin, bound, fraction), Math.nextDown(bound));
        return forced.gives(call("nextDouble", isWhole, origin == 0, origin, bound), value);
    }

    public static float anyFloat(float real, Object generator) {
        return floatBetween(real, generator, 0, 1);
    }

    public static float floatBelow(float real, Object generator, float bound) {
        return floatBetween(real, generator, 0, bound);
    }

    public static float floatBetween(float real, Object generator, float origin, float bound) {
        Forced forced = forcer == null ? null : forcer.force("nextFloat", generator, 0x1p24);
        if (forced == null) {
            return real;
        }
        float value = Math.min((float) between(origin, bound, (forced.position >>> 40) * 0x1p-24), Math.nextDown(bound));
        return forced.gives(call("nextFloat", origin == 0 && bound == 1, origin == 0, origin, bound), value);
    }

    /** The width of the range may not fit into a double. */
    private static double between(double origin, double bound, double fraction) {
        return Math.max(origin, origin * (1 - fraction) + bound * fraction);
    }

    public static boolean anyBoolean(boolean real, Object generator) {
        Forced forced = forcer == null ? null : forcer.force("nextBoolean", generator, 2);
        return forced == null ? real : forced.gives("nextBoolean()", forced.position < 0);
    }

    /** Only the first four are forced, and only three are shown, since they may become a key. */
    public static void bytes(Object generator, byte[] bytes) {
        Forced forced = forcer == null || bytes.length == 0 ? null : forcer.force("nextBytes", generator, Math.pow(256, bytes.length));
        if (forced != null) {
            StringBuilder shown = new StringBuilder();
            for (int i = 0; i < Math.min(bytes.length, 4); i++) {
                bytes[i] = (byte) (forced.position >>> 56 - 8 * i);
                shown.append(i == 0 ? "" : " ").append(i == 3 ? "..." : Integer.toHexString(0x100 | bytes[i] & 0xFF).substring(1));
            }
            forced.gives("nextBytes(" + bytes.length + " bytes)", shown);
        }
    }

    public static UUID uuid(UUID real) {
        Forced forced = forcer == null ? null : forcer.force("UUID.randomUUID", null, 0x1p122);
        if (forced == null) {
            return real;
        }
        long first = forced.position & 0xFFFFFFFF00000000L | real.getMostSignificantBits() & 0xFFFFFFFFL;
        return forced.gives("UUID.randomUUID()", new UUID(first, real.getLeastSignificantBits()));
    }
}
