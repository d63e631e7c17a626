package java.lang;

import dev.jriffle.runtime.Delays;
import dev.jriffle.runtime.Threads;
import dev.jriffle.runtime.entropy.Clocks;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.Arrays;

/**
 * Turns a class's references to native methods, which no rule can hook, to stand-ins as the class is defined.
 *
 * <p>That changes only the constant pool, so calls and method references are both covered.
 */
final class JriffleClasses {
    private JriffleClasses() {}

    private static boolean isOn() {
        return Clocks.areTurned() || Delays.isOn();
    }

    /** Returns null to have the class defined as it is. */
    static Class<?> define(ClassLoader loader, String name, byte[] bytes, int offset, int length, ProtectionDomain domain) {
        boolean fits = offset >= 0 && length >= 0 && length <= bytes.length - offset;
        return isOn() && fits && !Threads.isDefining(bytes) ? defineFrom(loader, name, ByteBuffer.wrap(bytes, offset, length), domain) : null;
    }

    /** The classes of named modules come this way. */
    static Class<?> defineFrom(ClassLoader loader, String name, ByteBuffer buffer, ProtectionDomain domain) {
        if (!isOn()) {
            return null;
        }
        byte[] turned = new byte[buffer.remaining()];
        buffer.duplicate().get(turned);
        try {
            turned = turned(new JrifflePool(turned));
        } catch (RuntimeException e) {
            // The VM has the better words for a damaged class.
            return null;
        }
        Threads.defines(turned);
        return turned == null ? null : loader.defineClass(name, turned, 0, turned.length, domain);
    }

    private static byte[] turned(JrifflePool pool) {
        if (Clocks.areTurned()) {
            pool.turn("java/lang/System", "nanoTime", "()J", JriffleClock.class);
            pool.turn("java/lang/System", "currentTimeMillis", "()J", JriffleClock.class);
        }
        if (Delays.isOn()) {
            pool.turn("java/lang/Thread", "sleep", "(J)V", JriffleThreads.class);
            return pool.before(JriffleRunMethod.hooked(pool));
        }
        return pool.before(Arrays.copyOfRange(pool.file.array(), pool.end(), pool.file.capacity()));
    }
}
