package java.lang;

import dev.jriffle.runtime.machine.Garbage;

/** What the program's classes call under {@code machine}. It is here so that every module can reach it. */
public final class JriffleGarbage {
    private JriffleGarbage() {}

    public static void reading(Object reference) {
        Garbage.reading(reference);
    }
}
