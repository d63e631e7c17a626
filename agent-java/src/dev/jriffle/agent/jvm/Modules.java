package dev.jriffle.agent.jvm;

import java.lang.instrument.Instrumentation;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Lets the agent, and nothing else, into a package of a named module. */
public final class Modules {
    private Modules() {}

    /** Does nothing on JDK 8, or for a class on a class path. */
    public static void openPackageOf(Class<?> type) {
        Class<?> moduleType = Reflect.find("java.lang.Module", null);
        if (moduleType == null) {
            return;
        }
        try {
            Object module = Class.class.getMethod("getModule").invoke(type);
            if (!(Boolean) moduleType.getMethod("isNamed").invoke(module)) {
                return;
            }
            Object own = Class.class.getMethod("getModule").invoke(Modules.class);
            String name = type.getName().substring(0, Math.max(0, type.getName().lastIndexOf('.')));
            Map<String, Set<Object>> toAgent = Collections.singletonMap(name, Collections.singleton(own));
            Instrumentation.class
                    .getMethod("redefineModule", moduleType, Set.class, Map.class, Map.class, Set.class, Map.class)
                    .invoke(Startup.instrumentation(), module, Collections.emptySet(), toAgent, toAgent,
                            Collections.emptySet(), Collections.emptyMap());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot open the package of " + type.getName(), e);
        }
    }
}
