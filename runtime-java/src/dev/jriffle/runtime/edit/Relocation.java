package dev.jriffle.runtime.edit;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Writes a method's code with its insertions, and moves everything that holds an offset. */
final class Relocation {
    private static final int EXTRA_STACK = 4;
    private static final int SAME_WITH_ITEM = 64;
    private static final int SAME_WITH_ITEM_EXTENDED = 247;
    private static final int SAME_EXTENDED = 251;
    private static final int FULL = 255;
    private static final int OBJECT = 7;
    private static final int UNINITIALIZED = 8;

    private final ClassFile owner;
    private final MethodBody method;
    private final ByteBuffer in;
    private final ByteBuffer out;
    /** For each stock offset, where control now arrives: at the start of what was put before it. */
    private final int[] arrivals;

    Relocation(ClassFile owner, MethodBody method) {
        this.owner = owner;
        this.method = method;
        in = owner.pool.file;
        arrivals = new int[method.length + 1];
        int shift = method.entry.length;
        for (int offset = 0; offset < method.length; offset++) {
            arrivals[offset] = offset + shift;
            shift += method.before == null || method.before[offset] == null ? 0 : method.before[offset].length;
        }
        arrivals[method.length] = method.length + shift;
        // A frame of one byte may need three.
        out = ByteBuffer.allocate(3 * (owner.after(method.attribute) - method.attribute) + shift);
    }

    /** The whole Code attribute. Null if it would be too large. */
    byte[] code() {
        int stack = in.getChar(method.attribute + 6) + EXTRA_STACK;
        int locals = in.getChar(method.attribute + 8) + method.extraLocals;
        if (Math.max(arrivals[method.length], Math.max(stack, locals)) > Character.MAX_VALUE) {
            return null;
        }
        copy(method.attribute, method.attribute + 6);
        out.putChar((char) stack).putChar((char) locals).putInt(arrivals[method.length]).put(method.entry);
        for (int offset = 0; offset < method.length; offset = method.next(offset)) {
            if (!moveInstruction(offset)) {
                return null;
            }
        }
        int at = copy(method.start + method.length, method.start + method.length + 2);
        while (at < method.attributes()) {
            at = copy(move(move(move(at))), at + 8);
        }
        int count = out.position();
        int kept = 0;
        for (at = copy(at, at + 2); at < owner.after(method.attribute); at = owner.after(at)) {
            kept += moveAttribute(at) ? 1 : 0;
        }
        out.putChar(count, (char) kept).putInt(2, out.position() - 6);
        return Arrays.copyOf(out.array(), out.position());
    }

    /** False if a branch no longer reaches its target. */
    private boolean moveInstruction(int offset) {
        if (method.before != null && method.before[offset] != null) {
            out.put(method.before[offset]);
        }
        int from = method.start + offset;
        int to = out.position();
        int size = method.next(offset) - offset;
        int here = arrivals[offset + size] - size;
        copy(from, from + size);
        int opcode = method.opcode(offset);
        if (opcode >= Opcodes.IFEQ && opcode <= Opcodes.JSR || opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL) {
            int distance = arrivals[offset + in.getShort(from + 1)] - here;
            out.putShort(to + 1, (short) distance);
            return distance == (short) distance;
        }
        if (opcode == Opcodes.GOTO_W || opcode == Opcodes.JSR_W) {
            out.putInt(to + 1, arrivals[offset + in.getInt(from + 1)] - here);
        } else if (opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH) {
            int first = MethodBody.operands(offset) - offset;
            for (int at = first; at < size; at += at == first ? 12 : opcode == Opcodes.TABLESWITCH ? 4 : 8) {
                out.putInt(to + at, arrivals[offset + in.getInt(from + at)] - here);
            }
        }
        return true;
    }

    /** False if it is dropped, since it may hold offsets in a form that is not known here. */
    private boolean moveAttribute(int start) {
        boolean hasLines = owner.pool.isText(start, "LineNumberTable");
        boolean hasFrames = owner.pool.isText(start, "StackMapTable");
        if (!hasLines && !hasFrames && !owner.pool.isText(start, "LocalVariableTable") && !owner.pool.isText(start, "LocalVariableTypeTable")) {
            return false;
        }
        int written = out.position();
        int at = copy(start, start + 8);
        if (hasFrames) {
            moveFrames(at, owner.after(start));
        }
        while (!hasFrames && at < owner.after(start)) {
            // What runs at the entry belongs to the first line, and sees the parameters.
            int from = in.getChar(at) == 0 ? 0 : arrivals[in.getChar(at)];
            out.putChar((char) from).putChar(hasLines ? in.getChar(at + 2) : (char) (arrivals[in.getChar(at) + in.getChar(at + 2)] - from));
            at = copy(at + 4, at + (hasLines ? 4 : 10));
        }
        out.putInt(written + 2, out.position() - written - 6);
        return true;
    }

    /** Each is written in its long form, which takes any distance from the one before. */
    private void moveFrames(int start, int end) {
        for (int at = start, stock = -1, moved = -1; at < end; ) {
            int type = in.get(at) & FULL;
            boolean isShort = type < 2 * SAME_WITH_ITEM;
            stock += 1 + (isShort ? type % SAME_WITH_ITEM : in.getChar(at + 1));
            type = !isShort ? type : type < SAME_WITH_ITEM ? SAME_EXTENDED : SAME_WITH_ITEM_EXTENDED;
            out.put((byte) type).putChar((char) (arrivals[stock] - moved - 1));
            moved = arrivals[stock];
            at += isShort ? 1 : 3;
            if (type == FULL) {
                at = moveTypes(copy(at, at + 2), in.getChar(at));
                at = moveTypes(copy(at, at + 2), in.getChar(at));
            } else {
                at = moveTypes(at, type == SAME_WITH_ITEM_EXTENDED ? 1 : Math.max(0, type - SAME_EXTENDED));
            }
        }
    }

    private int moveTypes(int start, int count) {
        int at = start;
        for (int left = count; left > 0; left--) {
            int tag = in.get(at);
            at = tag == UNINITIALIZED ? move(copy(at, at + 1)) : copy(at, at + (tag == OBJECT ? 3 : 1));
        }
        return at;
    }

    /** Copies an offset into the code. */
    private int move(int at) {
        out.putChar((char) arrivals[in.getChar(at)]);
        return at + 2;
    }

    private int copy(int from, int to) {
        out.put(in.array(), from, to - from);
        return to;
    }
}
