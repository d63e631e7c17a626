package dev.jriffle.runtime.edit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClassFileTest {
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

    private static ClassFile fileOf(Class<?> type) throws Exception {
        return new ClassFile(Files.readAllBytes(Paths.get(type.getResource("/" + type.getName().replace('.', '/') + ".class").toURI())));
    }

    @Test
    void aClassWithCodeBeforeEachInstructionVerifiesAndCallsTheHooks() throws Exception {
        ClassFile file = fileOf(Worker.class);
        MethodBody run = file.methods().get(1);
        run.insertAtEntry(new Code().with(Opcodes.INVOKESTATIC, file.pool.addMethod(Hooks.class, "running", "()V")));
        for (int offset = 0; offset < run.length; offset = run.next(offset)) {
            if (run.opcode(offset) != Opcodes.NEW) {
                run.insertBefore(offset, new Code().plain(Opcodes.ICONST_0, Opcodes.POP));
            }
        }
        file.pool.turn("java/lang/System", "nanoTime", "()J", Hooks.class);
        byte[] edited = file.edited();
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
        ClassFile file = fileOf(Hooks.class);
        file.pool.turn("java/lang/System", "nanoTime", "()J", Hooks.class);
        assertNull(file.edited());
    }
}
