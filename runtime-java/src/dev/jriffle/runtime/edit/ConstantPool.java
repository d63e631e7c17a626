package dev.jriffle.runtime.edit;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The constant pool of a class that is being defined, and the constants that are added to it. A reference is the place of an index in the file. */
public final class ConstantPool {
    private static final int POOL_COUNT = 8;
    private static final int UTF8 = 1;
    private static final int INTEGER = 3;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;
    private static final int NAME_AND_TYPE = 12;
    /** The size of each kind of constant after its tag. A text's length comes on top. */
    private static final int[] SIZES = {-1, 2, -1, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, -1, -1, 3, 2, 4, 4, 2, 2};

    /** The whole class. */
    final ByteBuffer file;
    /** Where each constant starts. The last is the end of the pool. */
    private final int[] starts;
    private final ByteArrayOutputStream added = new ByteArrayOutputStream();
    private int count;

    ConstantPool(byte[] bytes) {
        file = ByteBuffer.wrap(bytes);
        count = file.getChar(POOL_COUNT);
        starts = new int[count + 1];
        int at = POOL_COUNT + 2;
        for (int index = 1; index < count; index++) {
            starts[index] = at;
            int tag = bytes[at];
            at += 1 + SIZES[tag] + (tag == UTF8 ? file.getChar(at + 1) : 0);
            index += SIZES[tag] == Long.BYTES ? 1 : 0;
        }
        starts[count] = at;
    }

    int end() {
        return starts[starts.length - 1];
    }

    /** Points the references to a static method at the one of the same name and type in {@code to}. */
    public void turn(String owner, String name, String type, Class<?> to) {
        for (int index = 1; index < starts.length - 1; index++) {
            if (isMethod(starts[index], name, type) && isClass(starts[index] + 1, owner)) {
                file.putChar(starts[index] + 1, (char) addClass(to));
            }
        }
    }

    /** The classes, with dots, of which a method of that name and type is called. */
    public List<String> ownersOf(String name, String type) {
        List<String> owners = new ArrayList<>();
        for (int index = 1; index < starts.length - 1; index++) {
            if (isMethod(starts[index], name, type) && isStock(starts[index] + 1)) {
                owners.add(className(starts[index] + 1));
            }
        }
        return owners;
    }

    private boolean isMethod(int at, String name, String type) {
        return at != 0 && (file.get(at) == METHOD || file.get(at) == INTERFACE_METHOD) && isText(follow(at + 3) + 1, name) && isText(follow(at + 3) + 3, type);
    }

    boolean isText(int reference, String text) {
        int start = follow(reference);
        return file.getChar(start + 1) == text.length()
                && text.equals(new String(file.array(), start + 3, text.length(), StandardCharsets.ISO_8859_1));
    }

    boolean isClass(int reference, String name) {
        return isStock(reference) && isText(follow(reference) + 1, name);
    }

    String text(int reference) {
        int start = follow(reference) + 1;
        try {
            return new DataInputStream(new ByteArrayInputStream(file.array(), start, 2 + file.getChar(start))).readUTF();
        } catch (IOException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** With dots. */
    String className(int reference) {
        return text(follow(reference) + 1).replace('/', '.');
    }

    /** Null for one that has been turned aside. */
    Member member(int reference) {
        int at = follow(reference);
        return isStock(at + 1) ? new Member(className(at + 1), text(follow(at + 3) + 1), text(follow(at + 3) + 3)) : null;
    }

    private boolean isStock(int reference) {
        return file.getChar(reference) < starts.length - 1;
    }

    private int follow(int reference) {
        return starts[file.getChar(reference)];
    }

    public int addMethod(Class<?> owner, String name, String type) {
        return add(METHOD, addClass(owner), add(NAME_AND_TYPE, addText(name), addText(type)));
    }

    public int addInteger(int value) {
        return add(INTEGER, value >>> Character.SIZE, value);
    }

    private int addClass(Class<?> type) {
        return add(CLASS, addText(type.getName().replace('.', '/')));
    }

    private int addText(String text) {
        int index = add(UTF8, text.length());
        added.write(text.getBytes(StandardCharsets.US_ASCII), 0, text.length());
        return index;
    }

    private int add(int tag, int... fields) {
        added.write(tag);
        for (int field : fields) {
            added.write(field >> Byte.SIZE);
            added.write(field);
        }
        return count++;
    }

    /** The file up to the end of the pool, with the added constants. Null if there are none, or if they do not fit. */
    byte[] withAdded() {
        if (added.size() == 0 || count > Character.MAX_VALUE) {
            return null;
        }
        ByteBuffer head = ByteBuffer.allocate(end() + added.size());
        return head.put(file.array(), 0, end()).putChar(POOL_COUNT, (char) count).put(added.toByteArray()).array();
    }
}
