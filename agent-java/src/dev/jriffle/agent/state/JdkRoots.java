package dev.jriffle.agent.state;

import java.io.File;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.nio.file.Files;
import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The state that the JDK holds for a program. */
final class JdkRoots {
    static final String PROPERTY = "system property ";

    private JdkRoots() {}

    static List<Root> defaults() {
        // The first look at the zone sets a property, which must not count as a test's doing.
        TimeZone.getDefault();
        return Arrays.asList(
                root("default locale", Locale::getDefault, Locale::setDefault),
                root("default locale for formats", () -> Locale.getDefault(Locale.Category.FORMAT), old -> Locale.setDefault(Locale.Category.FORMAT, old)),
                root("default time zone", TimeZone::getDefault, TimeZone::setDefault),
                root("System.in", () -> System.in, System::setIn),
                root("System.out", () -> System.out, System::setOut),
                root("System.err", () -> System.err, System::setErr),
                root("default cookie handler", CookieHandler::getDefault, CookieHandler::setDefault),
                root("default proxy selector", ProxySelector::getDefault, ProxySelector::setDefault),
                root("default handler of uncaught exceptions", Thread::getDefaultUncaughtExceptionHandler, Thread::setDefaultUncaughtExceptionHandler),
                root("context class loader", () -> Thread.currentThread().getContextClassLoader(), old -> Thread.currentThread().setContextClassLoader(old)),
                providers());
    }

    private static <T> Root root(String name, Supplier<T> get, Consumer<T> set) {
        return new Root(name, Root.JDK, get, set);
    }

    /** They go by their names, since each is a map of a thousand entries. */
    private static Root providers() {
        Map<String, Provider> known = new TreeMap<>();
        Supplier<String> names = () -> {
            List<String> installed = new ArrayList<>();
            for (Provider provider : Security.getProviders()) {
                known.putIfAbsent(provider.getName(), provider);
                installed.add(provider.getName());
            }
            return String.join(",", installed);
        };
        return root("security providers", names, old -> {
            for (Provider provider : Security.getProviders()) {
                Security.removeProvider(provider.getName());
            }
            for (String name : old.split(",")) {
                Security.addProvider(known.get(name));
            }
        });
    }

    static Properties properties() {
        return (Properties) System.getProperties().clone();
    }

    static Root property(String key, Supplier<Properties> properties) {
        return root(PROPERTY + key, () -> properties.get().get(key), old -> {
            if (old == null) {
                properties.get().remove(key);
            } else {
                properties.get().put(key, old);
            }
        });
    }

    /** Only for a path that jriffle has hidden. What is there was made by this JVM, in a temporary copy of its folder. */
    static Root file(String path) {
        File file = new File(path);
        return root("file " + path, () -> file.exists() ? Presence.present : Presence.absent, old -> {
            if (old == Presence.absent) {
                delete(file);
            }
        });
    }

    private enum Presence { present, absent }

    private static void delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        for (int i = 0; children != null && i < children.length; i++) {
            delete(children[i]);
        }
        file.delete();
    }
}
