package java.lang;

import dev.jriffle.runtime.entropy.Clocks;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

/**
 * Turns a class's references to System's clocks to {@link JriffleClock} as it is defined.
 *
 * <p>Only the constant pool changes, so calls and method references are both covered and no code moves.
 */
final class JriffleClasses {
    private static final int POOL_COUNT = 8;
    private static final int UTF8 = 1;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    /** The size of each kind of constant after its tag. A text's length comes on top. */
    private static final int[] SIZES = {-1, 2, -1, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, -1, -1, 3, 2, 4, 4, 2, 2};

    private final ByteBuffer file;
    /** Where each constant starts. The last is the end of the pool. */
    private final int[] starts;

    private JriffleClasses(byte[] bytes) {
        file = ByteBuffer.wrap(bytes);
        starts = new int[file.getChar(POOL_COUNT) + 1];
        int at = POOL_COUNT + 2;
        for (int index = 1; index < starts.length - 1; index++) {
            starts[index] = at;
            int tag = bytes[at];
            at += 1 + SIZES[tag] + (tag == UTF8 ? file.getChar(at + 1) : 0);
            index += SIZES[tag] == Long.BYTES ? 1 : 0;
        }
        starts[starts.length - 1] = at;
    }

    /** Returns null to have the class defined as it is. */
    static Class<?> define(ClassLoader loader, String name, byte[] bytes, int offset, int length, ProtectionDomain domain) {
        boolean fits = offset >= 0 && length >= 0 && length <= bytes.length - offset;
        return Clocks.areTurned() && fits ? defineFrom(loader, name, ByteBuffer.wrap(bytes, offset, length), domain) : null;
    }

    /** The classes of named modules come this way. */
    static Class<?> defineFrom(ClassLoader loader, String name, ByteBuffer buffer, ProtectionDomain domain) {
        if (!Clocks.areTurned()) {
            return null;
        }
        byte[] turned = new byte[buffer.remaining()];
        buffer.duplicate().get(turned);
        try {
            turned = new JriffleClasses(turned).turned();
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            // The VM has the better words for a damaged class.
            return null;
        }
        return turned == null ? null : loader.defineClass(name, turned, 0, turned.length, domain);
    }

    private byte[] turned() {
        int count = starts.length - 1;
        boolean found = false;
        for (int index = 1; index < count; index++) {
            if (starts[index] != 0 && file.get(starts[index]) == METHOD && isClock(starts[index])) {
                file.putChar(starts[index] + 1, (char) (count + 1));
                found = true;
            }
        }
        if (!found || count + 2 > Character.MAX_VALUE) {
            return null;
        }
        byte[] clock = JriffleClock.class.getName().replace('.', '/').getBytes(StandardCharsets.US_ASCII);
        int end = starts[count];
        ByteBuffer turned = ByteBuffer.allocate(file.capacity() + clock.length + 6);
        turned.put(file.array(), 0, end).putChar(POOL_COUNT, (char) (count + 2));
        turned.put((byte) UTF8).putChar((char) clock.length).put(clock).put((byte) CLASS).putChar((char) count);
        return turned.put(file.array(), end, file.capacity() - end).array();
    }

    private boolean isClock(int method) {
        int name = follow(follow(method + 3) + 1);
        return (isText(name, "nanoTime") || isText(name, "currentTimeMillis")) && isText(follow(follow(method + 1) + 1), "java/lang/System");
    }

    private int follow(int reference) {
        return starts[file.getChar(reference)];
    }

    private boolean isText(int start, String text) {
        return file.getChar(start + 1) == text.length() && text.equals(new String(file.array(), start + 3, text.length(), StandardCharsets.ISO_8859_1));
    }
}
