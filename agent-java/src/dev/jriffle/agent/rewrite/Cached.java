package dev.jriffle.agent.rewrite;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.OwnJar;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;

/** Keeps rewritten classes beside the agent's jar, so that most JVMs start no process. */
final class Cached {
    private Cached() {}

    static byte[] rewrite(Edit edit, String name, byte[] stock) throws IOException {
        String key = edit.name() + "-" + name.substring(name.lastIndexOf('/') + 1) + "-" + Long.toHexString(hash(stock)) + ".class";
        File cached = new File(new File(OwnJar.file().getParentFile(), "hooked"), key);
        if (cached.canRead() && cached.length() >= stock.length) {
            return Bytes.of(cached);
        }
        try (Rewriter rewriter = new Rewriter()) {
            byte[] hooked = rewriter.rewrite(edit, name, stock);
            store(cached, hooked);
            return hooked;
        }
    }

    /** FNV-1a. A MessageDigest would load the security providers ahead of the tests. */
    private static long hash(byte[] bytes) {
        long hash = 0xcbf29ce484222325L;
        for (byte next : bytes) {
            hash = (hash ^ (next & 0xff)) * 0x100000001b3L;
        }
        return hash;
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
