package dev.jriffle.runtime.entropy;

import dev.jriffle.runtime.environment.Shift;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.time.Instant;

/** The hooks of the kind TIME. */
public final class Clocks {
    private static final String TIME = "TIME";

    private Clocks() {}

    /** @param method {@code nanoTime} or {@code currentTimeMillis} */
    public static long ofSystem(String method, long real) {
        long live = Shift.isOn() && !method.equals("nanoTime") ? Shift.of(real) : real;
        return Reads.isOn() ? Reads.number(TIME, "System." + method, live) : live;
    }

    public static long millis() {
        return Reads.number(TIME, "Clock.millis", Shift.millis());
    }

    public static Instant instant(Instant real) {
        Instant live = Shift.instant(real);
        if (!Reads.isOn()) {
            return live;
        }
        String value = Reads.value(TIME, "Clock.instant", "", live.getEpochSecond() + " s " + live.getNano());
        int unit = value.indexOf(" s ");
        return Instant.ofEpochSecond(Long.parseLong(value.substring(0, unit)), Long.parseLong(value.substring(unit + 3)));
    }

    /** Whether the program's calls of System's clocks must come here. */
    public static boolean areTurned() {
        return Reads.isOn() || Shift.isOn();
    }

    private static boolean isNativeClock(Class<?> type, String method) {
        return type == System.class && areTurned() && (method.equals("nanoTime") || method.equals("currentTimeMillis"));
    }

    public static Object invoked(Object result, Method method) {
        if (!isNativeClock(method.getDeclaringClass(), method.getName())) {
            return result;
        }
        // Where reflection goes through a method handle, the result has been shifted once already.
        boolean isShifted = Shift.isOn() && !method.getName().equals("nanoTime");
        return ofSystem(method.getName(), isShifted ? System.currentTimeMillis() : (Long) result);
    }

    public static MethodHandle found(MethodHandle stock, Class<?> type, String method) throws ReflectiveOperationException {
        return isNativeClock(type, method) ? MethodHandles.publicLookup().findStatic(JriffleClock.class, method, stock.type()) : stock;
    }

    public static MethodHandle unreflected(MethodHandle stock, Method method) throws ReflectiveOperationException {
        return found(stock, method.getDeclaringClass(), method.getName());
    }
}
