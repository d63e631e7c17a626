package dev.jriffle.agent.jvm;

import java.util.ArrayList;
import java.util.List;

/** The supertypes of a class. */
public final class Hierarchy {
    private Hierarchy() {}

    /** The class and all its supertypes outside the boot class path. Empty for null. */
    public static List<Class<?>> of(Class<?> type) {
        List<Class<?>> all = new ArrayList<>();
        add(type, all);
        return all;
    }

    private static void add(Class<?> type, List<Class<?>> all) {
        if (type != null && type.getClassLoader() != null && !all.contains(type)) {
            all.add(type);
            add(type.getSuperclass(), all);
            for (Class<?> implemented : type.getInterfaces()) {
                add(implemented, all);
            }
        }
    }
}
