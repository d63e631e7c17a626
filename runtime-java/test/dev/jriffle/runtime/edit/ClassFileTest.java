package dev.jriffle.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunMethodTest {
    /** Its method has a handler, a switch and frames, which all hold offsets. */
    public static class Worker extends Thread {
        @Override
        public void run() {
            for (int i = 0; i < 2; i++) {
                try {
                    switch (i) {
                        case 0:
                            Hooks.CALLS.add("time " + System.nanoTime());
                            break;
                        default:
                            throw new IllegalStateException("caught");
                    }
                } catch (IllegalStateException e) {
                    Hooks.CALLS.add(e.getMessage());
                }
            }
        }
    }

    public static final class Hooks {
        public static final List<String> CALLS = new ArrayList<>();

        private Hooks() {}

        public static void running() {
            CALLS.add("running");
        }

        public static long nanoTime() {
            return 7;
        }
    }

    private static ConstantPool poolOf(Class<?> type) throws Exception {
        return new ConstantPool(Files.readAllBytes(Paths.get(type.getResource("/" + type.getName().replace('.', '/') + ".class").toURI())));
    }

    @Test
    void aClassWithBothEditsVerifiesAndCallsTheHooks() throws Exception {
        ConstantPool pool = poolOf(Worker.class);
        pool.file = ByteBuffer.wrap(RunMethod.hooked(pool, Hooks.class, "running"));
        pool.turn("java/lang/System", "nanoTime", "()J", Hooks.class);
        byte[] edited = pool.withAdded();
        Class<?> type = new ClassLoader(getClass().getClassLoader()) {
            Class<?> define() {
                return defineClass(null, edited, 0, edited.length);
            }
        }.define();
        ((Runnable) type.getConstructor().newInstance()).run();
        assertEquals(Arrays.asList("running", "time 7", "caught"), Hooks.CALLS);
    }

    @Test
    void aClassThatNeedsNoEditIsLeftAlone() throws Exception {
        ConstantPool pool = poolOf(Hooks.class);
        RunMethod.hooked(pool, Hooks.class, "running");
        pool.turn("java/lang/System", "nanoTime", "()J", Hooks.class);
        assertNull(pool.withAdded());
    }
}
