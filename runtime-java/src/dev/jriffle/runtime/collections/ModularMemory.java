package dev.jriffle.runtime.collections;

import java.lang.reflect.Field;
import jdk.internal.misc.Unsafe;

/** The boot hook lives here, so that a boot jar refers to its own JDK's Unsafe only. */
public final class ModularMemory implements Memory {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private ModularMemory() {}

    public static void boot() {
        IdentityHashes.memory = new ModularMemory();
    }

    @Override
    public long offsetOf(Field field) {
        return UNSAFE.objectFieldOffset(field);
    }

    @Override
    public long longField(Object owner, long offset) {
        return UNSAFE.getLong(owner, offset);
    }

    @Override
    public int read(long address) {
        return UNSAFE.getInt(address);
    }

    @Override
    public void write(long address, int value) {
        UNSAFE.putInt(address, value);
    }

    @Override
    public long readLong(long address) {
        return UNSAFE.getLong(address);
    }

    @Override
    public void writeLong(long address, long value) {
        UNSAFE.putLong(address, value);
    }
}
