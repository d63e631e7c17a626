package dev.jriffle.runtime.entropy;

import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.TreeMap;

/**
 * The values to serve. They stay as the file's bytes, since a million strings would crowd the program's heap.
 *
 * <p>A line with a place and a count is followed by that many lines with a read's number and its value, by rising number.
 */
final class Served {
    private final byte[] text;
    /** For each place, the numbers of its reads and where their values start. */
    private final TreeMap<String, int[][]> places = new TreeMap<>();

    Served(File file) throws IOException {
        text = new byte[(int) file.length()];
        try (DataInputStream in = new DataInputStream(new FileInputStream(file))) {
            in.readFully(text);
        }
        int at = 0;
        while (at < text.length) {
            String header = upTo('\n', at);
            int tab = header.lastIndexOf('\t');
            int[][] reads = new int[2][Integer.parseInt(header.substring(tab + 1))];
            places.put(header.substring(0, tab), reads);
            at = next('\n', at) + 1;
            for (int read = 0; read < reads[0].length; read++) {
                reads[0][read] = Integer.parseInt(upTo('\t', at));
                reads[1][read] = next('\t', at) + 1;
                at = next('\n', at) + 1;
            }
        }
    }

    /** With its escapes. Null if that read is not served. */
    String valueOf(String place, int number) {
        int[][] reads = places.get(place);
        int read = reads == null ? -1 : Arrays.binarySearch(reads[0], number);
        return read < 0 ? null : upTo('\n', reads[1][read]);
    }

    private String upTo(char end, int start) {
        return new String(text, start, next(end, start) - start, StandardCharsets.UTF_8);
    }

    private int next(char letter, int start) {
        int at = start;
        while (text[at] != letter) {
            at++;
        }
        return at;
    }
}
