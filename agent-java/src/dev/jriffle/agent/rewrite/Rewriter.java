package dev.jriffle.agent.rewrite;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Session;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A running {@code jriffle __rewrite}. See docs/agent.md. */
final class Rewriter implements AutoCloseable {
    private final Process process;
    private final DataOutputStream out;
    private final DataInputStream in;

    Rewriter() throws IOException {
        process = new ProcessBuilder(Session.binary(), "__rewrite").redirectError(ProcessBuilder.Redirect.INHERIT).start();
        out = new DataOutputStream(process.getOutputStream());
        in = new DataInputStream(process.getInputStream());
    }

    /** Returns {@code stock} itself if the edit changes nothing. */
    synchronized byte[] rewrite(Edit edit, String name, byte[] stock) throws IOException {
        for (byte[] block : new byte[][] {edit.name().getBytes(StandardCharsets.UTF_8), name.getBytes(StandardCharsets.UTF_8), stock}) {
            out.writeInt(block.length);
            out.write(block);
        }
        out.flush();
        String complaint = new String(block(), StandardCharsets.UTF_8);
        byte[] hooked = block();
        String notes = new String(block(), StandardCharsets.UTF_8);
        if (!complaint.isEmpty()) {
            throw new IOException(complaint);
        }
        for (String note : notes.isEmpty() ? new String[0] : notes.split(";")) {
            edit.noted(note);
        }
        return hooked.length == 0 ? stock : hooked;
    }

    private byte[] block() throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    @Override
    public void close() throws IOException {
        out.close();
        boolean interrupted = Thread.interrupted();
        try {
            process.waitFor();
            retireReaper();
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The JDK's thread that waited for the process would idle for a minute, where a test that counts threads sees it. */
    private static void retireReaper() throws InterruptedException {
        Class<?> owner = Reflect.find("java.lang.ProcessHandleImpl", null);
        owner = owner != null ? owner : Reflect.find("java.lang.UNIXProcess", null);
        Object executor = owner == null ? null : Reflect.staticField(owner, "processReaperExecutor");
        // JDK 8 on Windows has no such thread.
        if (!(executor instanceof ThreadPoolExecutor)) {
            return;
        }
        ThreadPoolExecutor reapers = (ThreadPoolExecutor) executor;
        long keepAlive = reapers.getKeepAliveTime(TimeUnit.NANOSECONDS);
        reapers.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
        try {
            // Bounded, because a reaper may be waiting for a process of the test's own.
            for (int millis = 0; millis < 100 && reapers.getPoolSize() > 0; millis++) {
                Thread.sleep(1);
            }
        } finally {
            reapers.setKeepAliveTime(keepAlive, TimeUnit.NANOSECONDS);
        }
    }
}
