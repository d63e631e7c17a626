package dev.jriffle.agent.warm;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Enumeration;

/** Defines the project's classes once more. The libraries and all resources come from the class path, as in a new JVM. */
public final class FreshLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    FreshLoader(URL[] entries) {
        super(entries, getSystemClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            return holds(name) ? findClass(name) : getParent().loadClass(name);
        }
    }

    boolean holds(String className) {
        return !className.startsWith("java.") && findResource(className.replace('.', '/') + ".class") != null;
    }

    /** The parent has listed them already. */
    @Override
    public Enumeration<URL> findResources(String name) {
        return Collections.emptyEnumeration();
    }
}
