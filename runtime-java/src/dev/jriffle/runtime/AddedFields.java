package dev.jriffle.runtime;

import java.lang.reflect.Field;
import java.util.Arrays;

/** Keeps the fields that the catalogue adds to the JDK's classes out of reflection. */
public final class AddedFields {
    private AddedFields() {}

    public static Field[] hide(Field[] fields) {
        int visible = fields.length;
        while (visible > 0 && fields[visible - 1].getName().startsWith("jriffle$")) {
            visible--;
        }
        return visible == fields.length ? fields : Arrays.copyOf(fields, visible);
    }
}
