package java.lang;

import dev.jriffle.runtime.ClassEdits;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;

/** Has a loader define a class with the {@link ClassEdits}. It is here because {@code defineClass} is protected. */
final class JriffleClasses {
    private JriffleClasses() {}

    /** Returns null to have the class defined as it is. */
    static Class<?> define(ClassLoader loader, String name, byte[] bytes, int offset, int length, ProtectionDomain domain) {
        boolean fits = offset >= 0 && length >= 0 && length <= bytes.length - offset;
        boolean applies = ClassEdits.exist() && fits && !ClassEdits.isEdited(bytes);
        return applies ? defineFrom(loader, name, ByteBuffer.wrap(bytes, offset, length), domain) : null;
    }

    /** The classes of named modules come this way. */
    static Class<?> defineFrom(ClassLoader loader, String name, ByteBuffer buffer, ProtectionDomain domain) {
        byte[] edited = ClassEdits.exist() ? ClassEdits.edited(buffer, domain) : null;
        return edited == null ? null : loader.defineClass(name, edited, 0, edited.length, domain);
    }
}
