package dev.jriffle.runtime.edit;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A class that is being defined. Nothing is decoded until an edit asks for it. Damaged bytes lead to a RuntimeException. */
public final class ClassFile {
    private static final int MAJOR_VERSION = 6;
    private static final int FINAL = 0x10;

    public final ConstantPool pool;
    private final ByteBuffer file;
    /** Null until the members have been read. */
    private List<MethodBody> methods;
    /** Where each field starts, and the attributes of the class. */
    private int[] fields;
    private int attributes;

    public ClassFile(byte[] bytes) {
        pool = new ConstantPool(bytes);
        file = pool.file;
    }

    public int version() {
        return file.getChar(MAJOR_VERSION);
    }

    /** With dots. */
    public String name() {
        return pool.className(pool.end() + 2);
    }

    /** That of the class itself in its pool. */
    public int index() {
        return file.getChar(pool.end() + 2);
    }

    public boolean hasSuperclass() {
        return file.getChar(pool.end() + 4) != 0 && !pool.isClass(pool.end() + 4, "java/lang/Object");
    }

    /** Those that have code. */
    public List<MethodBody> methods() {
        if (methods == null) {
            methods = new ArrayList<>();
            int at = pool.end() + 8 + 2 * file.getChar(pool.end() + 6);
            fields = new int[file.getChar(at)];
            at += 2;
            for (int field = 0; field < fields.length; field++) {
                fields[field] = at;
                at = afterAttributes(at + 6);
            }
            int count = file.getChar(at);
            for (at += 2; count > 0; count--, at = afterAttributes(at + 6)) {
                int code = attribute(at + 6, "Code");
                if (code != 0) {
                    methods.add(new MethodBody(this, at, code));
                }
            }
            attributes = at;
        }
        return methods;
    }

    /** Puts {@code code} before each call of a method of that name and type, in one of the {@code owners}. */
    public void insertBeforeCalls(List<String> owners, String name, String type, boolean mayBeStatic, Code code) {
        for (MethodBody method : methods()) {
            for (int offset = 0; offset < method.length; offset = method.next(offset)) {
                int opcode = method.opcode(offset);
                boolean isCall = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE || opcode == Opcodes.INVOKESTATIC && mayBeStatic;
                Member called = isCall ? method.member(offset) : null;
                if (called != null && called.name.equals(name) && called.descriptor.equals(type) && owners.contains(called.owner)) {
                    method.insertBefore(offset, code);
                }
            }
        }
    }

    public List<String> finalFields() {
        methods();
        List<String> names = new ArrayList<>();
        for (int field : fields) {
            if ((file.getChar(field) & FINAL) != 0) {
                names.add(pool.text(field + 2));
            }
        }
        return names;
    }

    /** Null if the class does not say. */
    public String sourceFile() {
        methods();
        int source = attribute(attributes, "SourceFile");
        return source == 0 ? null : pool.text(source + 6);
    }

    /** Where the attribute of that name starts in the list at {@code list}, or 0. */
    int attribute(int list, String name) {
        for (int left = file.getChar(list), at = list + 2; left > 0; left--, at = after(at)) {
            if (pool.isText(at, name)) {
                return at;
            }
        }
        return 0;
    }

    int after(int attribute) {
        return attribute + 6 + file.getInt(attribute + 2);
    }

    private int afterAttributes(int list) {
        int at = list + 2;
        for (int left = file.getChar(list); left > 0; left--) {
            at = after(at);
        }
        return at;
    }

    /** Null if the class stays as it is. A method that would grow too large keeps its code. */
    public byte[] edited() {
        byte[] head = pool.withAdded();
        if (head == null) {
            return null;
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(2 * file.capacity());
        out.write(head, 0, head.length);
        int copied = pool.end();
        for (int i = 0; methods != null && i < methods.size(); i++) {
            MethodBody method = methods.get(i);
            byte[] code = method.isEdited() ? new Relocation(this, method).code() : null;
            if (code != null) {
                out.write(file.array(), copied, method.attribute - copied);
                out.write(code, 0, code.length);
                copied = after(method.attribute);
            }
        }
        out.write(file.array(), copied, file.capacity() - copied);
        return out.toByteArray();
    }
}
