package dev.jriffle.runtime.reads;

import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Line;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;

/**
 * The values to serve. They stay as the plan's bytes, since a million strings would crowd the program's heap.
 *
 * <p>Each atom is a list: the fields of one place, and then each read's number and its value, by rising number.
 */
final class Served {
    private static final int PLACE_FIELDS = 8;

    private final TreeMap<String, Place> places = new TreeMap<>();

    private static final class Place {
        final byte[] text;
        final String name;
        final int[] numbers;
        /** Where the values start. */
        final int[] starts;

        Place(ByteBuffer list) {
            text = list.array();
            int items = 0;
            for (int at = list.position(); at < list.limit(); at++) {
                items += text[at] == Line.ITEM_END ? 1 : 0;
            }
            numbers = new int[(items - PLACE_FIELDS) / 2];
            starts = new int[numbers.length];
            String[] fields = new String[PLACE_FIELDS];
            int at = list.position();
            for (int field = 0; field < PLACE_FIELDS; field++, at = end(at) + 1) {
                fields[field] = item(at);
            }
            name = String.join("\t", fields);
            for (int read = 0; read < numbers.length; at = end(starts[read++]) + 1) {
                numbers[read] = Integer.parseInt(item(at));
                starts[read] = end(at) + 1;
            }
        }

        String item(int start) {
            return new String(text, start, end(start) - start, StandardCharsets.UTF_8);
        }

        private int end(int start) {
            int at = start;
            while (text[at] != Line.ITEM_END) {
                at++;
            }
            return at;
        }
    }

    Served(List<Atom> atoms) {
        for (Atom atom : atoms) {
            try {
                Place place = new Place(atom.bytes());
                places.put(place.name, place);
            } catch (RuntimeException e) {
                throw atom.malformed("expected a place, and then numbers and values");
            }
        }
    }

    /** With its escapes. Null if that read is not served. */
    String valueOf(String name, int number) {
        Place place = places.get(name);
        int read = place == null ? -1 : Arrays.binarySearch(place.numbers, number);
        return read < 0 ? null : place.item(place.starts[read]);
    }
}
