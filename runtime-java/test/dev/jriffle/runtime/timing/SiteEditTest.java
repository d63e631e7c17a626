package dev.jriffle.runtime.timing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import dev.jriffle.runtime.edit.ClassFile;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class SiteEditTest {
    public static final class Hooks {
        static final List<String> CALLS = new ArrayList<>();

        private Hooks() {}

        public static void reaching(Object target, int index, int site) {
            String key = Site.of(site).key;
            CALLS.add(Site.of(site).act + " " + key.substring(key.indexOf('/') + 1) + " " + (target == null ? "-" : target.getClass().getTypeName().replaceAll(".*[.$]", "")) + index);
        }
    }

    public static class Subject implements LongSupplier {
        private static int count;
        private long wide;

        @Override
        public synchronized long getAsLong() {
            long[] longs = new long[2];
            String[] texts = new String[3];
            AtomicLong atomic = new AtomicLong(4);
            count = 2;
            wide = 4;
            longs[1] = wide;
            texts[2] = "abc";
            synchronized (texts) {
                atomic.compareAndSet(longs[1], 7);
            }
            return atomic.longValue();
        }
    }

    /** Defines those of {@code classes} with every site hooked, and leaves all others to its parent. */
    private static final class Editing extends ClassLoader {
        final TreeMap<String, byte[]> classes = new TreeMap<>();

        Editing() {
            super(SiteEditTest.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (findLoadedClass(name) != null || !classes.containsKey(name)) {
                return super.loadClass(name, resolve);
            }
            ClassFile file = new ClassFile(classes.get(name));
            new SiteEdit(file, null, Hooks.class).apply();
            byte[] edited = file.edited();
            return defineClass(name, edited, 0, edited.length);
        }
    }

    @Test
    void eachHookGetsItsObjectAndTheMethodKeepsItsResult() throws Exception {
        Editing loader = new Editing();
        String name = Subject.class.getName();
        loader.classes.put(name, Files.readAllBytes(new File(Subject.class.getResource("/" + name.replace('.', '/') + ".class").toURI()).toPath()));
        Class<?> type = loader.loadClass(name);
        assertEquals(7, ((LongSupplier) type.getConstructor().newInstance()).getAsLong());
        assertEquals(Arrays.asList("enter monitor Subject0", "write count -0", "write wide Subject0", "read wide Subject0", "write element long[]1",
                "write element/2 String[]2", "lock monitor String[]0", "read element long[]1", "write AtomicLong.compareAndSet AtomicLong0",
                "read AtomicLong.longValue AtomicLong0"), Hooks.CALLS);
    }

    @Test
    void everyClassOfALibraryStillVerifies() throws Exception {
        Editing loader = new Editing();
        try (JarFile jar = new JarFile(new File(Test.class.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class") && !entry.getName().startsWith("META-INF") && !entry.getName().endsWith("-info.class")) {
                    loader.classes.put(entry.getName().replace(".class", "").replace('/', '.'), read(jar, entry));
                }
            }
        }
        int verified = 0;
        for (String name : loader.classes.keySet()) {
            try {
                // Listing the methods links the class, and so verifies it.
                verified += loader.loadClass(name).getDeclaredMethods().length;
            } catch (NoClassDefFoundError e) {
                // It needs Kotlin, or another optional library.
            }
        }
        assertTrue(verified > 10_000, verified + " methods");
    }

    private static byte[] read(JarFile jar, JarEntry entry) throws IOException {
        byte[] bytes = new byte[(int) entry.getSize()];
        try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
            in.readFully(bytes);
        }
        return bytes;
    }
}
