package jdk.internal.misc;

public abstract class Unsafe {
    public static native Unsafe getUnsafe();
    public abstract long objectFieldOffset(java.lang.reflect.Field field);
    public abstract long getLong(Object owner, long offset);
    public abstract int getInt(long address);
    public abstract void putInt(long address, int value);
    public abstract long getLong(long address);
    public abstract void putLong(long address, long value);
}
