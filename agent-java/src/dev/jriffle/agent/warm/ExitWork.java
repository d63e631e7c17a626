package dev.jriffle.agent.warm;

import dev.jriffle.agent.jvm.Reflect;
import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What tests have left for the end of their JVM. A later test, also in another JVM, may count on it. */
public final class ExitWork {
    /** As {@code createTempFile} makes it. Such a file is in nobody's way, and a library may still need it. */
    private static final Pattern RANDOM_NAME = Pattern.compile("\\d{12}");

    private ExitWork() {}

    /** Those of {@code deleteOnExit}, last first. */
    public static void deleteFiles() {
        Class<?> owner = Reflect.type("java.io.DeleteOnExitHook", null);
        synchronized (owner) {
            Collection<?> registered = (Collection<?>) Reflect.staticField(owner, "files");
            List<Object> paths = new ArrayList<>(registered);
            Collections.reverse(paths);
            for (Object path : paths) {
                if (!RANDOM_NAME.matcher((String) path).find()) {
                    new File((String) path).delete();
                    registered.remove(path);
                }
            }
        }
    }

    /** Whether a shutdown hook is the project's own code. */
    static boolean hasHookOf(ClassLoader project) {
        Class<?> owner = Reflect.type("java.lang.ApplicationShutdownHooks", null);
        synchronized (owner) {
            for (Object hook : ((Map<?, ?>) Reflect.staticField(owner, "hooks")).keySet()) {
                // From JDK 19 on, a thread keeps its task in a holder.
                Object holder = Reflect.field(hook, "holder");
                Object task = holder == null ? Reflect.field(hook, "target") : Reflect.field(holder, "task");
                if (hook.getClass().getClassLoader() == project || task != null && task.getClass().getClassLoader() == project) {
                    return true;
                }
            }
        }
        return false;
    }
}
