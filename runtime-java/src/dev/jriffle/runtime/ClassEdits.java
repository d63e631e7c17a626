package dev.jriffle.runtime;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What the kinds want changed in the program's classes as those are defined, because no rule for the JDK could do it.
 * The classes that an edit calls must be public in {@code java.lang}, so that every module and loader reaches them.
 */
public final class ClassEdits {
    /** Null while there are none. They are all declared before the program starts. */
    private static List<Edit> edits;

    private interface Edit {
        /** May add constants to {@code pool}. Returns the class file, whose own pool is still as it was. */
        byte[] apply(ConstantPool pool);
    }

    private ClassEdits() {}

    /** Turns the calls of a static method, and the method references, to the method of that name in {@code standIn}. */
    public static void redirect(Class<?> owner, String name, String descriptor, Class<?> standIn) {
        add(new Edit() {
            @Override
            public byte[] apply(ConstantPool pool) {
                pool.turn(owner.getName().replace('.', '/'), name, descriptor, standIn);
                return pool.file.array();
            }
        });
    }

    /** Calls a static method at the start of the {@code run} of each class that may be a thread. */
    public static void beforeRun(Class<?> owner, String name) {
        add(new Edit() {
            @Override
            public byte[] apply(ConstantPool pool) {
                return RunMethod.hooked(pool, owner, name);
            }
        });
    }

    private static void add(Edit edit) {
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
    public static byte[] edited(ByteBuffer classFile) {
        byte[] bytes = new byte[classFile.remaining()];
        classFile.duplicate().get(bytes);
        ConstantPool pool;
        try {
            pool = new ConstantPool(bytes);
            for (Edit edit : edits) {
                pool.file = ByteBuffer.wrap(edit.apply(pool));
            }
        } catch (RuntimeException e) {
            // The VM has the better words for a damaged class.
            return null;
        }
        byte[] edited = pool.withAdded();
        ThreadState.current().edited = edited;
        return edited;
    }
}
