package dev.jriffle.runtime;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Puts a call in front of a class's {@code run} method. The VM calls that of a subclass of Thread with no code of the JDK in between. */
final class RunMethod {
    private static final byte INVOKESTATIC = (byte) 0xB8;
    /** The call and a nop, which keeps the padding of every switch right. */
    private static final int SHIFT = 4;
    private static final int SAME_WITH_ITEM = 64;
    private static final int SAME_WITH_ITEM_EXTENDED = 247;
    private static final int SAME_EXTENDED = 251;
    private static final int FULL = 255;
    private static final int OBJECT = 7;
    private static final int UNINITIALIZED = 8;

    private final ConstantPool pool;
    private final ByteBuffer in;
    private final ByteBuffer out;

    private RunMethod(ConstantPool pool) {
        this.pool = pool;
        in = pool.file;
        out = ByteBuffer.allocate(in.capacity() + 2 * SHIFT);
    }

    /** The class file, with the call if the class may be a thread. */
    static byte[] hooked(ConstantPool pool, Class<?> owner, String name) {
        RunMethod method = new RunMethod(pool);
        int superclass = pool.end() + 4;
        boolean mayBeThread = pool.file.getChar(superclass) != 0 && !pool.isClass(superclass, "java/lang/Object");
        int code = mayBeThread ? method.findCode(superclass + 2) : 0;
        return code == 0 ? pool.file.array() : method.rewrite(code, pool.addMethod(owner, name, "()V"));
    }

    /** Where the Code attribute of {@code run()} starts, or 0. */
    private int findCode(int interfaces) {
        int at = interfaces + 2 + 2 * in.getChar(interfaces);
        for (int fieldsThenMethods = 0; fieldsThenMethods < 2; fieldsThenMethods++) {
            int members = in.getChar(at);
            for (at += 2; members > 0; members--) {
                boolean isRun = pool.isText(at + 2, "run") && pool.isText(at + 4, "()V");
                int attributes = in.getChar(at + 6);
                for (at += 8; attributes > 0; attributes--) {
                    if (isRun && pool.isText(at, "Code")) {
                        return in.getInt(at + 10) + SHIFT <= Character.MAX_VALUE ? at : 0;
                    }
                    at += 6 + in.getInt(at + 2);
                }
            }
        }
        return 0;
    }

    private byte[] rewrite(int code, int hook) {
        int length = in.getInt(code + 10);
        copy(0, code + 10);
        out.putInt(length + SHIFT).put(INVOKESTATIC).putChar((char) hook).put((byte) 0);
        int at = copy(code + 14, code + 14 + length + 2);
        for (int handlers = in.getChar(at - 2); handlers > 0; handlers--) {
            at = copy(shift(shift(shift(at))), at + 8);
        }
        int attributes = in.getChar(at);
        for (at = copy(at, at + 2); attributes > 0; attributes--) {
            at = rewriteAttribute(at);
        }
        out.putInt(code + 2, out.position() - code - 6);
        copy(at, in.capacity());
        return Arrays.copyOf(out.array(), out.position());
    }

    private int rewriteAttribute(int start) {
        int end = start + 6 + in.getInt(start + 2);
        int written = out.position();
        int size = pool.isText(start, "LineNumberTable") ? 4
                : pool.isText(start, "LocalVariableTable") || pool.isText(start, "LocalVariableTypeTable") ? 10 : 0;
        int at = copy(start, start + 6);
        if (size > 0) {
            for (at = copy(at, at + 2); at < end; ) {
                at = copy(shift(at), at + size);
            }
        } else if (pool.isText(start, "StackMapTable")) {
            for (at = copy(at, at + 2); at < end; ) {
                at = rewriteFrame(at, at == start + 8 ? SHIFT : 0);
            }
        }
        copy(at, end);
        out.putInt(written + 2, out.position() - written - 6);
        return end;
    }

    /** Each frame counts from the one before, so only the first moves. */
    private int rewriteFrame(int start, int moved) {
        int type = in.get(start) & FULL;
        boolean isShort = type < 2 * SAME_WITH_ITEM;
        if (isShort && moved == 0) {
            out.put((byte) type);
        } else {
            out.put((byte) (!isShort ? type : type < SAME_WITH_ITEM ? SAME_EXTENDED : SAME_WITH_ITEM_EXTENDED));
            out.putChar((char) ((isShort ? type % SAME_WITH_ITEM : in.getChar(start + 1)) + moved));
        }
        int at = start + (isShort ? 1 : 3);
        if (type == FULL) {
            at = rewriteTypes(copy(at, at + 2), in.getChar(at));
            return rewriteTypes(copy(at, at + 2), in.getChar(at));
        }
        boolean hasItem = isShort && type >= SAME_WITH_ITEM || type == SAME_WITH_ITEM_EXTENDED;
        return rewriteTypes(at, hasItem ? 1 : Math.max(0, type - SAME_EXTENDED));
    }

    private int rewriteTypes(int start, int count) {
        int at = start;
        for (int left = count; left > 0; left--) {
            int tag = in.get(at);
            at = tag == UNINITIALIZED ? shift(copy(at, at + 1)) : copy(at, at + (tag == OBJECT ? 3 : 1));
        }
        return at;
    }

    /** Copies an offset into the code. */
    private int shift(int at) {
        out.putChar((char) (in.getChar(at) + SHIFT));
        return at + 2;
    }

    private int copy(int from, int to) {
        out.put(in.array(), from, to - from);
        return to;
    }
}
