package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Session;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.security.ProtectionDomain;

/** Pipes the program's classes through {@code jriffle __track}, which puts the hooks of {@link Tracker} into them. */
public final class StateTransformer implements ClassFileTransformer {
    /** What runs the tests, and what generates code for them. */
    private static final String[] LEFT_ALONE = {
        "org/junit/", "junit/", "org/testng/", "org/opentest4j/", "org/jacoco/", "net/bytebuddy/", "org/objectweb/asm/",
    };

    private final boolean libraries;
    private final DataOutputStream out;
    private final DataInputStream in;

    public StateTransformer() throws IOException {
        libraries = Tracker.start();
        Process rewriter = new ProcessBuilder(Session.binary(), "__track").redirectError(ProcessBuilder.Redirect.INHERIT).start();
        out = new DataOutputStream(rewriter.getOutputStream());
        in = new DataInputStream(new BufferedInputStream(rewriter.getInputStream()));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] stock) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        URL origin = source == null ? null : source.getLocation();
        if (name == null || origin == null || loader == null || loader == ClassLoader.getSystemClassLoader().getParent()) {
            return null;
        }
        boolean isOwn = origin.getProtocol().equals("file") && origin.getPath().endsWith("/");
        if (!isOwn && (!libraries || isLeftAlone(name)) || Reflect.find(Tracker.class.getName(), loader) != Tracker.class) {
            return null;
        }
        try {
            return exchange(stock);
        } catch (IOException e) {
            Events.error("cannot track the state of " + name.replace('/', '.') + ": " + e);
            return null;
        }
    }

    private static boolean isLeftAlone(String name) {
        for (String prefix : LEFT_ALONE) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    private synchronized byte[] exchange(byte[] stock) throws IOException {
        out.writeInt(stock.length);
        out.write(stock);
        out.flush();
        byte[] hooked = block();
        for (int left = in.readInt(); left > 0; left--) {
            Tracker.number(new String(block(), StandardCharsets.UTF_8));
        }
        return hooked.length == 0 ? null : hooked;
    }

    private byte[] block() throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
