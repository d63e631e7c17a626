package dev.jriffle.runtime.edit;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The code of one method, and what is to be put into it. Added code must not branch, and may use four more slots of the stack. */
public final class MethodBody {
    private static final int STATIC = 0x08;
    private static final int SYNCHRONIZED = 0x20;
    /** Added code is filled up to a multiple of this with nops, which keeps the padding of every switch right. */
    private static final int ALIGNMENT = 4;

    /** Where the Code attribute starts in the file, and its instructions. */
    final int attribute;
    final int start;
    public final int length;
    byte[] entry = new byte[0];
    /** By the offset of the instruction. Null while there is none. */
    byte[][] before;
    int extraLocals;

    private final ClassFile owner;
    private final ByteBuffer file;
    private final int header;

    MethodBody(ClassFile owner, int header, int attribute) {
        this.owner = owner;
        this.header = header;
        this.attribute = attribute;
        file = owner.pool.file;
        start = attribute + 14;
        length = file.getInt(attribute + 10);
    }

    public String name() {
        return owner.pool.text(header + 2);
    }

    public String descriptor() {
        return owner.pool.text(header + 4);
    }

    public boolean is(String name, String descriptor) {
        return owner.pool.isText(header + 2, name) && owner.pool.isText(header + 4, descriptor);
    }

    public boolean isStatic() {
        return (file.getChar(header) & STATIC) != 0;
    }

    public boolean isSynchronized() {
        return (file.getChar(header) & SYNCHRONIZED) != 0;
    }

    public int opcode(int offset) {
        return file.get(start + offset) & 0xFF;
    }

    /** That of a field's or a call's instruction. Null if it has been turned aside. */
    public Member member(int offset) {
        return owner.pool.member(start + offset + 1);
    }

    /** The offset of the instruction after that at {@code offset}. */
    public int next(int offset) {
        int opcode = opcode(offset);
        int table = operands(offset);
        switch (opcode) {
            case Opcodes.TABLESWITCH:
                return table + 12 + 4 * (file.getInt(start + table + 8) - file.getInt(start + table + 4) + 1);
            case Opcodes.LOOKUPSWITCH:
                return table + 8 + 8 * file.getInt(start + table + 4);
            case Opcodes.WIDE:
                return offset + (opcode(offset + 1) == Opcodes.IINC ? 6 : 4);
            default:
                return offset + Opcodes.LENGTHS.charAt(opcode) - '0';
        }
    }

    /** Where those of a switch at {@code offset} begin. */
    static int operands(int offset) {
        return offset + ALIGNMENT - offset % ALIGNMENT;
    }

    /** Where the list of the code's own attributes starts in the file. */
    int attributes() {
        return start + length + 2 + 8 * file.getChar(start + length);
    }

    /** The line of each offset, or 0. */
    public int[] lines() {
        int[] lines = new int[length];
        int table = owner.attribute(attributes(), "LineNumberTable");
        for (int at = table + 8; table != 0 && at < owner.after(table); at += 4) {
            lines[file.getChar(at)] = file.getChar(at + 2);
        }
        for (int offset = 1; offset < length; offset++) {
            lines[offset] = lines[offset] != 0 ? lines[offset] : lines[offset - 1];
        }
        return lines;
    }

    /** The first of {@code slots} locals that the stock code does not use. */
    public int spareLocals(int slots) {
        extraLocals = Math.max(extraLocals, slots);
        return file.getChar(attribute + 8);
    }

    /** It runs once: a branch to the first instruction skips it. */
    public void insertAtEntry(Code code) {
        entry = joined(entry, code);
    }

    /** It runs however the instruction is reached. That must not be a {@code new}, which frames refer to. */
    public void insertBefore(int offset, Code code) {
        before = before != null ? before : new byte[length][];
        before[offset] = joined(before[offset] != null ? before[offset] : new byte[0], code);
    }

    private static byte[] joined(byte[] first, Code code) {
        byte[] second = code.bytes();
        byte[] both = Arrays.copyOf(first, (first.length + second.length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    boolean isEdited() {
        return entry.length > 0 || before != null;
    }
}
