package dev.jriffle.runtime.collections;

import java.lang.reflect.Field;

/** The few operations of Unsafe that the runtime needs; JDK 9 moved the class. */
interface Memory {
    long offsetOf(Field field);

    long longField(Object owner, long offset);

    int read(long address);

    void write(long address, int value);

    long readLong(long address);

    void writeLong(long address, long value);
}
