package dev.jriffle.agent.proof;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.ClassPath;
import dev.jriffle.agent.jvm.Modules;
import dev.jriffle.agent.jvm.OwnCode;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.RuntimeLink;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Session;
import dev.jriffle.runtime.wire.Line;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * Gives a class the code that {@code jriffle fix} has compiled from a patch. The class keeps its loader, module and
 * location, which a folder in front of the class path would change for every test that looks for its resources.
 */
public final class PatchedClasses implements ClassFileTransformer {
    /** By name with slashes: the class file, and the folder of the class that it stands for. */
    private volatile Map<String, String[]> patched = Collections.emptyMap();

    /** Takes those of the JVM's present plan. Says whether there are any. */
    public boolean follow() throws IOException {
        Map<String, String[]> all = new TreeMap<>();
        for (String entry : Session.plan().values("patched")) {
            String[] parts = entry.split(String.valueOf(Line.ITEM_END), -1);
            all.put(parts[0], new String[] {parts[1], parts[2].isEmpty() ? null : new File(parts[2]).getCanonicalPath()});
        }
        if (!all.isEmpty()) {
            Modules.openPackageOf(ClassLoader.class);
        }
        patched = all;
        return !all.isEmpty();
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] stock) {
        String[] places = name == null || redefined != null ? null : patched.get(name);
        if (places == null) {
            return null;
        }
        RuntimeLink.enter();
        try {
            if (isOfAnotherModule(OwnCode.origin(loader, domain), places[1])) {
                return null;
            }
            defineNewMembers(loader, name.split("\\$")[0], domain);
            return RuntimeLink.edited(Bytes.of(new File(places[0])), domain);
        } catch (Throwable e) {
            // The JVM would drop it without a word, and run the old code.
            Events.error("cannot patch " + name.replace('/', '.') + ": " + e);
            return null;
        } finally {
            RuntimeLink.leave();
        }
    }

    private static boolean isOfAnotherModule(URL origin, String folder) throws IOException {
        File entry = origin == null ? null : ClassPath.fileOf(origin);
        return folder != null && entry != null && entry.isDirectory() && !entry.getCanonicalPath().equals(folder);
    }

    /** A patch may add nested classes, which no loader would find. */
    private void defineNewMembers(ClassLoader loader, String outermost, ProtectionDomain domain) throws IOException {
        for (Map.Entry<String, String[]> member : patched.entrySet()) {
            String name = member.getKey().replace('/', '.');
            if (member.getKey().startsWith(outermost + "$") && loader.getResource(member.getKey() + ".class") == null
                    && Reflect.call(loader, "findLoadedClass", name) == null) {
                byte[] bytes = Bytes.of(new File(member.getValue()[0]));
                Reflect.call(loader, "defineClass", name, bytes, 0, bytes.length, domain);
            }
        }
    }
}
