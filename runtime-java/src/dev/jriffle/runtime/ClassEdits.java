package dev.jriffle.runtime;

import dev.jriffle.runtime.edit.ClassFile;
import dev.jriffle.runtime.edit.Code;
import dev.jriffle.runtime.edit.MethodBody;
import dev.jriffle.runtime.edit.Opcodes;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/**
 * What the kinds want changed in the program's classes as those are defined, because no rule for the JDK could do it.
 * The classes that an edit calls must be public in {@code java.lang}, so that every module and loader reaches them.
 */
public final class ClassEdits {
    /** Null while there are none. They are all declared before the program starts. */
    private static List<Edit> edits;

    public interface Edit {
        /** @param domain may be null */
        void apply(ClassFile file, ProtectionDomain domain);
    }

    private ClassEdits() {}

    /** Turns the calls of a static method, and the method references, to the method of that name in {@code standIn}. */
    public static void redirect(Class<?> owner, String name, String descriptor, Class<?> standIn) {
        add(new Edit() {
            @Override
            public void apply(ClassFile file, ProtectionDomain domain) {
                file.pool.turn(owner.getName().replace('.', '/'), name, descriptor, standIn);
            }
        });
    }

    /** Calls a static method at the start of the {@code run} of each class that may be a thread. The VM calls that with no code of the JDK in between. */
    public static void beforeRun(Class<?> owner, String name) {
        add(new Edit() {
            @Override
            public void apply(ClassFile file, ProtectionDomain domain) {
                for (int i = 0; file.hasSuperclass() && i < file.methods().size(); i++) {
                    MethodBody method = file.methods().get(i);
                    if (method.is("run", "()V")) {
                        method.insertAtEntry(new Code().with(Opcodes.INVOKESTATIC, file.pool.addMethod(owner, name, "()V")));
                    }
                }
            }
        });
    }

    /** Adds it unless one of its class is there, as in a warm JVM. */
    public static void addOnce(Edit edit) {
        for (int i = 0; edits != null && i < edits.size(); i++) {
            if (edits.get(i).getClass() == edit.getClass()) {
                return;
            }
        }
        add(edit);
    }

    public static void add(Edit edit) {
        if (edits == null) {
            edits = new ArrayList<>();
        }
        edits.add(edit);
    }

    public static boolean exist() {
        return edits != null;
    }

    /** Whether this thread has just made that class file, which must not be edited again. */
    public static boolean isEdited(byte[] classFile) {
        return ThreadState.current().edited == classFile;
    }

    /** Null if the class stays as it is. */
    public static byte[] edited(ByteBuffer classFile, ProtectionDomain domain) {
        byte[] bytes = new byte[classFile.remaining()];
        classFile.duplicate().get(bytes);
        byte[] edited;
        try {
            ClassFile file = new ClassFile(bytes);
            for (Edit edit : edits) {
                edit.apply(file, domain);
            }
            edited = file.edited();
        } catch (RuntimeException e) {
            // The VM has the better words for a damaged class.
            return null;
        }
        ThreadState.current().edited = edited;
        return edited;
    }
}
