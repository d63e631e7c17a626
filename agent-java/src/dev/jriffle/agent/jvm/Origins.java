package dev.jriffle.agent.jvm;

import java.io.File;
import java.io.IOException;
import java.security.CodeSource;

/** Where classes were loaded from, which tells apart the classes of one name in two modules of a build. */
public final class Origins {
    private static final ClassValue<String> PATHS = new ClassValue<String>() {
        @Override
        protected String computeValue(Class<?> type) {
            try {
                CodeSource source = type.getProtectionDomain().getCodeSource();
                File entry = source == null || source.getLocation() == null ? null : ClassPath.fileOf(source.getLocation());
                // Canonical, because a build tool and the driver spell one class path in two ways.
                return entry == null ? null : entry.getCanonicalPath();
            } catch (IOException | SecurityException e) {
                return null;
            }
        }
    };

    private Origins() {}

    /** The path of the class's folder or jar. Null if that is unknown, and for null. */
    public static String of(Class<?> type) {
        return type == null ? null : PATHS.get(type);
    }
}
