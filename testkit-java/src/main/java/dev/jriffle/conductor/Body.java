package dev.jriffle.conductor;

/** Test code that may throw anything. */
@FunctionalInterface
public interface Body {
    void run() throws Throwable;
}
