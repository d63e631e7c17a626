package dev.jriffle.agent.rewrite;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.OwnJar;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Session;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Has the jriffle binary rewrite a class, and keeps the result beside the agent's jar. */
final class Rewriter {
    private Rewriter() {}

    static byte[] rewrite(String name, byte[] stock) throws IOException {
        String key = name.substring(name.lastIndexOf('/') + 1) + "-" + Long.toHexString(hash(stock)) + ".class";
        File cached = new File(new File(OwnJar.file().getParentFile(), "hooked"), key);
        if (cached.canRead() && cached.length() >= stock.length) {
            return Bytes.of(cached);
        }
        byte[] hooked = spawn(name, stock);
        store(cached, hooked);
        return hooked;
    }

    /** FNV-1a. A MessageDigest would load the security providers ahead of the tests. */
    private static long hash(byte[] bytes) {
        long hash = 0xcbf29ce484222325L;
        for (byte next : bytes) {
            hash = (hash ^ (next & 0xff)) * 0x100000001b3L;
        }
        return hash;
    }

    private static byte[] spawn(String name, byte[] stock) throws IOException {
        Process process = new ProcessBuilder(Session.binary(), "__rewrite", name).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(stock);
        }
        byte[] hooked = Bytes.of(process.getInputStream());
        String complaint = new String(Bytes.of(process.getErrorStream()), StandardCharsets.UTF_8).trim();
        boolean interrupted = Thread.interrupted();
        try {
            if (process.waitFor() != 0 || hooked.length == 0) {
                throw new IOException("jriffle __rewrite exited with " + process.exitValue() + ": " + complaint);
            }
            retireReaper();
            return hooked;
        } catch (InterruptedException e) {
            interrupted = true;
            throw new IOException(e);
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

    private static void store(File cached, byte[] hooked) {
        File partial = new File(cached.getPath() + "." + Long.toHexString(System.nanoTime()));
        cached.getParentFile().mkdir();
        try {
            if (!partial.createNewFile()) {
                return;
            }
            try (FileOutputStream out = new FileOutputStream(partial)) {
                out.write(hooked);
                out.getFD().sync();
            }
            partial.renameTo(cached);
        } catch (IOException e) {
            // With a read-only or full cache, each JVM rewrites for itself.
        }
        partial.delete();
    }
}
