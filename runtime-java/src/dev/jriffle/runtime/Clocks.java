package dev.jriffle.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;

/** Brings the program's reads of System's two clocks, which are native, to the {@link WallClock} and to {@link Kind#clockRead}. It has no static initializer. */
public final class Clocks {
    private static final String NANOS = "nanoTime";
    private static final String MILLIS = "currentTimeMillis";

    private static boolean areFollowed;

    private Clocks() {}

    /** For the classes that are defined from now on. */
    public static void follow() {
        if (areFollowed) {
            return;
        }
        areFollowed = true;
        ClassEdits.redirect(System.class, NANOS, "()J", JriffleClock.class);
        ClassEdits.redirect(System.class, MILLIS, "()J", JriffleClock.class);
    }

    public static long read(String source, long real) {
        long answer = source.equals("System." + NANOS) ? real : WallClock.of(real, true);
        for (int i = 0; areFollowed && i < Harness.kinds.length; i++) {
            answer = Harness.kinds[i].clockRead(source, answer);
        }
        return answer;
    }

    /** For the JDK's classes that read the clock on the program's behalf. */
    public static long millis() {
        return read("Clock.millis", System.currentTimeMillis());
    }

    private static boolean isClock(Class<?> type, String method) {
        return areFollowed && type == System.class && (method.equals(NANOS) || method.equals(MILLIS));
    }

    public static Object invoked(Object result, Method method) {
        if (!isClock(method.getDeclaringClass(), method.getName())) {
            return result;
        }
        // Where reflection goes through a method handle, the kinds have changed the result once already.
        return method.getName().equals(NANOS) ? JriffleClock.nanoTime() : JriffleClock.currentTimeMillis();
    }

    public static MethodHandle found(MethodHandle stock, Class<?> type, String method) throws ReflectiveOperationException {
        return isClock(type, method) ? MethodHandles.publicLookup().findStatic(JriffleClock.class, method, stock.type()) : stock;
    }

    public static MethodHandle unreflected(MethodHandle stock, Method method) throws ReflectiveOperationException {
        return found(stock, method.getDeclaringClass(), method.getName());
    }
}
