package dev.jriffle.agent.run;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Reads a class file just far enough to see which members have a marker. */
final class ClassAnnotations {
    /** Stands for the class among the names of its methods. */
    static final String THE_CLASS = "<class>";

    private final DataInputStream in;
    private final Marker marker;
    private String[] texts;

    private ClassAnnotations(byte[] bytes, Marker marker) {
        this.marker = marker;
        in = new DataInputStream(new ByteArrayInputStream(bytes));
    }

    static Set<String> marked(byte[] classFile, Marker marker) throws IOException {
        return new ClassAnnotations(classFile, marker).read();
    }

    private Set<String> read() throws IOException {
        Set<String> marked = new HashSet<>();
        in.skipBytes(8);
        readPool();
        in.skipBytes(6);
        in.skipBytes(2 * in.readUnsignedShort());
        readMembers(new HashSet<String>());
        readMembers(marked);
        if (readAttributes()) {
            marked.add(THE_CLASS);
        }
        return marked;
    }

    /** The tags are those of JVMS 4.4. */
    private void readPool() throws IOException {
        texts = new String[in.readUnsignedShort()];
        for (int i = 1; i < texts.length; i++) {
            int tag = in.readUnsignedByte();
            switch (tag) {
                case 1:
                    texts[i] = in.readUTF();
                    break;
                case 5: case 6:
                    in.skipBytes(8);
                    i++;
                    break;
                case 7: case 8: case 16: case 19: case 20:
                    in.skipBytes(2);
                    break;
                case 15:
                    in.skipBytes(3);
                    break;
                case 3: case 4: case 9: case 10: case 11: case 12: case 17: case 18:
                    in.skipBytes(4);
                    break;
                default:
                    throw new IOException("unknown kind of constant " + tag);
            }
        }
    }

    private void readMembers(Set<String> marked) throws IOException {
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            in.skipBytes(2);
            String name = texts[in.readUnsignedShort()];
            in.skipBytes(2);
            if (readAttributes()) {
                marked.add(name);
            }
        }
    }

    private boolean readAttributes() throws IOException {
        boolean marked = false;
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            String name = texts[in.readUnsignedShort()];
            int length = in.readInt();
            if (name.equals("RuntimeVisibleAnnotations") || name.equals("RuntimeInvisibleAnnotations")) {
                for (int annotations = in.readUnsignedShort(); annotations > 0; annotations--) {
                    marked |= marker.isMarker(readAnnotation());
                }
            } else {
                in.skipBytes(length);
            }
        }
        return marked;
    }

    /** Returns the annotation's class. */
    private String readAnnotation() throws IOException {
        String descriptor = texts[in.readUnsignedShort()];
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            in.skipBytes(2);
            skipValue();
        }
        return descriptor.substring(1, descriptor.length() - 1);
    }

    private void skipValue() throws IOException {
        int tag = in.readUnsignedByte();
        if (tag == '@') {
            readAnnotation();
        } else if (tag == '[') {
            for (int left = in.readUnsignedShort(); left > 0; left--) {
                skipValue();
            }
        } else {
            in.skipBytes(tag == 'e' ? 4 : 2);
        }
    }
}
