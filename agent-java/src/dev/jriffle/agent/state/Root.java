package dev.jriffle.agent.state;

import java.util.function.Consumer;
import java.util.function.Supplier;

/** A piece of state that outlives a test. */
final class Root {
    static final String JDK = "jdk";

    final String name;
    /** {@code project}, {@code held}, {@code library} or {@link #JDK}. */
    final String owner;

    private final Consumer<Parts> content;

    <T> Root(String name, String owner, Supplier<T> get, Consumer<T> set) {
        this.name = name;
        this.owner = owner;
        content = parts -> parts.slot("", get, set);
    }

    void offer(Parts parts) {
        content.accept(parts);
    }
}
