package dev.jriffle.agent.warm;

import dev.jriffle.agent.jvm.Reflect;
import java.util.Map;

/** The caches in which a library keeps the project's classes by name, and so would mix up those of two plans. */
public final class LibraryCaches {
    /** A class and its static map. With the first, Spring Boot would find the old application, and reuse its context. */
    private static final String[][] MAPS = {
        {"org.springframework.boot.test.context.AnnotatedClassFinder", "cache"},
    };

    private LibraryCaches() {}

    public static void clear() {
        for (String[] map : MAPS) {
            Class<?> owner = Reflect.find(map[0], ClassLoader.getSystemClassLoader());
            Object cache = owner == null ? null : Reflect.staticField(owner, map[1]);
            if (cache instanceof Map<?, ?>) {
                ((Map<?, ?>) cache).clear();
            }
        }
    }
}
