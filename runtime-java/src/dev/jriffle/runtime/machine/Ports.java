package dev.jriffle.runtime.machine;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Mix;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Settings;
import java.io.IOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.channels.NetworkChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Refuses a fixed port, as if another process were listening on it. No port is really taken. This class has no static initializer.
 *
 * <p>In an execution it only notes the ports, since one server that cannot start might fail every later test.
 */
public final class Ports {
    /** Null while none is refused. */
    static Ports current;

    private final Settings settings;
    /** Those that the program has had. Like the three below, it is guarded by this. */
    private final TreeSet<Integer> given = new TreeSet<>();
    /** Those that it has had only because they were noted and not refused. */
    private final TreeSet<Integer> noted = new TreeSet<>();
    /** By test or class, the one port that is taken. So code that looks for a free one finds it. */
    private final TreeMap<String, Integer> taken = new TreeMap<>();
    /** A hash of each noted port and the frames that have asked for it. */
    private final TreeSet<Long> servers = new TreeSet<>();

    Ports(Settings settings) {
        this.settings = settings;
    }

    public static void listening(SocketAddress address) throws BindException {
        Ports ports = current;
        int port = address instanceof InetSocketAddress ? ((InetSocketAddress) address).getPort() : 0;
        if (ports != null && port != 0 && ports.refuses(port)) {
            throw new BindException("Address already in use");
        }
    }

    public static void bound(Object socket) throws IOException {
        Ports ports = current;
        if (ports != null) {
            int port = portOf(socket);
            synchronized (ports) {
                ports.given.add(port);
            }
        }
    }

    private static int portOf(Object socket) throws IOException {
        if (socket instanceof NetworkChannel) {
            SocketAddress address = ((NetworkChannel) socket).getLocalAddress();
            return address instanceof InetSocketAddress ? ((InetSocketAddress) address).getPort() : 0;
        }
        // A subclass may still be in its constructor.
        if (socket instanceof DatagramSocket) {
            return socket.getClass() == DatagramSocket.class ? ((DatagramSocket) socket).getLocalPort() : 0;
        }
        return socket instanceof ServerSocket ? ((ServerSocket) socket).getLocalPort() : ((Socket) socket).getLocalPort();
    }

    private boolean refuses(int port) {
        ThreadState thread = ThreadState.current();
        Scope scope = thread.isInside() ? null : Harness.scopeOf(thread);
        if (scope == null || isChosenOutside(port)) {
            return false;
        }
        StackTraceElement[] stack = Frames.here();
        StackTraceElement site = Frames.firstOutsideJdk(stack);
        String key = "port@" + Frames.siteOf(stack);
        boolean isRefused = settings.answer(key, 1, scope.name, scope.name.isEmpty() ? "taken" : null) != null;
        if (site == null || Frames.isFramework(site) || settings.isControl() || !isRefused && settings.isOnlyChosen() || !Harness.admitsChoice(thread)) {
            return false;
        }
        synchronized (this) {
            if (given.contains(port) && !noted.contains(port) || taken.getOrDefault(scope.name, port) != port) {
                return false;
            }
            taken.put(scope.name, port);
            if (!isRefused) {
                noted.add(port);
            }
            if (!isRefused && !servers.add(Mix.of(Frames.hashOf(stack, 0), port))) {
                return false;
            }
        }
        settings.line(scope.name, key + (isRefused ? "#1=taken" : "#1")).stack(Frames.describe(stack)).subject(Integer.toString(port)).write();
        return isRefused;
    }

    /** Whether a property or a variable names it. The build or the machine has then set it aside for the program. */
    private static boolean isChosenOutside(int port) {
        Harness.enter();
        try {
            List<Object> values = new ArrayList<Object>(System.getenv().values());
            values.addAll(System.getProperties().values());
            for (Object value : values) {
                if (value.equals(Integer.toString(port)) || value.toString().matches("(?s).*[:=]" + port + "(\\D.*)?")) {
                    return true;
                }
            }
            return false;
        } catch (SecurityException e) {
            return true;
        } finally {
            Harness.leave();
        }
    }
}
