package dev.jriffle.runtime.edit;

import java.io.ByteArrayOutputStream;

/** A few instructions to put into a method. */
public final class Code {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    /** Adds instructions that have no operand. */
    public Code plain(int... opcodes) {
        for (int opcode : opcodes) {
            bytes.write(opcode);
        }
        return this;
    }

    /** Adds one whose operand is two bytes long. */
    public Code with(int opcode, int operand) {
        return plain(opcode, operand >> Byte.SIZE, operand);
    }

    /** Adds a load or a store. */
    public Code local(int opcode, int slot) {
        return plain(Opcodes.WIDE).with(opcode, slot);
    }

    byte[] bytes() {
        return bytes.toByteArray();
    }
}
