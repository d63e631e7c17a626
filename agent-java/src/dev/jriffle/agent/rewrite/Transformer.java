package dev.jriffle.agent.rewrite;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.RuntimeLink;
import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.agent.protocol.Events;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Collection;
import java.util.List;

/** Has the jriffle binary make the edits in each class that they are wanted in. */
public final class Transformer implements ClassFileTransformer {
    private final List<Edit> edits;
    /** Null until an edit is made that is not cacheable, so that a test which counts threads or processes finds none of ours. */
    private Rewriter lasting;

    public Transformer(List<Edit> edits) {
        this.edits = edits;
    }

    /** Offers the loaded classes of these names to the transformers that can retransform. Says whether that has worked. */
    public static boolean editAgain(Collection<String> classNames) {
        try {
            for (Class<?> loaded : Startup.instrumentation().getAllLoadedClasses()) {
                if (classNames.contains(loaded.getName())) {
                    Startup.instrumentation().retransformClasses(loaded);
                }
            }
            return true;
        } catch (UnmodifiableClassException | RuntimeException | LinkageError e) {
            return false;
        }
    }

    private synchronized Rewriter lasting() throws IOException {
        if (lasting == null) {
            lasting = new Rewriter();
        }
        return lasting;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] stock) {
        byte[] edited = stock;
        try {
            for (int i = 0; name != null && i < edits.size(); i++) {
                if (edits.get(i).isWantedIn(name, loader, domain) && !hasHooks(stock) && seesHooks(loader)) {
                    edited = apply(edits.get(i), name, edited);
                }
            }
        } catch (Throwable e) {
            // The JVM would drop it without a word.
            Events.error("cannot hook " + name.replace('/', '.') + ": " + e);
        }
        return edited == stock ? null : edited;
    }

    private byte[] apply(Edit edit, String name, byte[] stock) throws IOException {
        // Whether the cache has the class must not shift this thread's identity hashes.
        RuntimeLink.enter();
        try {
            return edit.isCacheable() ? Cached.rewrite(edit, name, stock) : lasting().rewrite(edit, name, stock);
        } finally {
            RuntimeLink.leave();
        }
    }

    /** JMockit redefines classes from the bytes that were loaded. A second set of hooks would report each test twice. */
    private static boolean hasHooks(byte[] classFile) {
        return new String(classFile, StandardCharsets.ISO_8859_1).contains("dev/jriffle/agent/");
    }

    /** An OSGi loader may hide the boot class path. A hook would then break the class that it loads. */
    private static boolean seesHooks(ClassLoader loader) {
        return Reflect.find(Transformer.class.getName(), loader) == Transformer.class;
    }
}
