package dev.jriffle.agent.rewrite;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.OwnJar;
import dev.jriffle.agent.jvm.RuntimeLink;
import dev.jriffle.agent.protocol.Events;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.List;

/** Puts the hooks into the few classes of the test frameworks that need them. */
public final class Transformer implements ClassFileTransformer {
    private volatile List<String> hooked;

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] stock) {
        if (name == null || !(name.startsWith("org/junit/") || name.startsWith("org/testng/") || name.startsWith("junit/"))) {
            return null;
        }
        // Whether the cache has the class must not shift this thread's identity hashes.
        RuntimeLink.beginDetour();
        try {
            return isHooked(name) && !hasHooks(stock) && seesHooks(loader) ? Rewriter.rewrite(name, stock) : null;
        } catch (Throwable e) {
            // The JVM would drop it without a word.
            Events.error("cannot hook " + name.replace('/', '.') + ": " + e);
            return null;
        } finally {
            RuntimeLink.endDetour();
        }
    }

    private boolean isHooked(String name) throws IOException {
        if (hooked == null) {
            hooked = Bytes.lines(OwnJar.hookedClasses());
        }
        return hooked.contains(name);
    }

    /** JMockit redefines JUnit's classes from the bytes that were loaded. A second set of hooks would report each test twice. */
    private static boolean hasHooks(byte[] classFile) {
        return new String(classFile, StandardCharsets.ISO_8859_1).contains("dev/jriffle/agent/");
    }

    /** An OSGi loader may hide the boot class path. A hook would then break the framework that it loads. */
    private static boolean seesHooks(ClassLoader loader) {
        try {
            return Class.forName(Transformer.class.getName(), false, loader) == Transformer.class;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
