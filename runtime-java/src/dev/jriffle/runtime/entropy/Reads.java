package dev.jriffle.runtime.entropy;

import dev.jriffle.runtime.Boot;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Threads;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * Records each read of a hidden input, and serves it from an earlier run where that has it.
 *
 * <p>{@code jriffle.entropy} names a folder with the files {@code sources}, {@code serve} and {@code record}.
 * A recorded read is one line of fields separated by tabs: kind, source, class, method, file, line, thread, name,
 * number and value. Hooks run before the VM is up, so this class must have no static initializer.
 */
public final class Reads {
    /** The value of a variable or property that is not set. Any other text has {@code =} in front. */
    static final String ABSENT = "-";

    private static Attribution attribution;
    private static Served served;
    private static TreeMap<String, int[]> counts;
    private static FileOutputStream record;
    private static int repeats;

    private Reads() {}

    public static void start() {
        String folder = System.getProperty("jriffle.entropy");
        if (folder == null || record != null) {
            return;
        }
        try {
            attribution = new Attribution(lines(new File(folder, "sources")));
            served = new Served(new File(folder, "serve"));
            counts = new TreeMap<>();
            record = new FileOutputStream(new File(folder, "record"), true);
        } catch (IOException e) {
            Boot.stop("cannot use -Djriffle.entropy=" + folder + ": " + e.getMessage());
        }
    }

    private static List<String> lines(File file) throws IOException {
        List<String> lines = new ArrayList<>();
        try (BufferedReader in = new BufferedReader(new InputStreamReader(new FileInputStream(file), StandardCharsets.UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                lines.add(line);
            }
        }
        return lines;
    }

    public static boolean isOn() {
        return record != null;
    }

    public static void threadStarting(Thread child) {
        if (isOn()) {
            Threads.nameChild(child);
        }
    }

    static long number(String kind, String source, long live) {
        return isOn() ? Long.parseLong(value(kind, source, "", Long.toString(live))) : live;
    }

    /**
     * The value that the program gets. The JDK's reads for its own ends get the live one, unrecorded.
     *
     * @param source what to call the read if no method of the catalogue is on the stack
     * @param name of the variable or property, or empty
     */
    static String value(String kind, String source, String name, String live) {
        if (!isOn() || !Threads.enter()) {
            return live;
        }
        try {
            String site = attribution.siteOf(kind, source, new Throwable().getStackTrace());
            if (site == null) {
                return live;
            }
            String place = site + "\t" + Threads.currentKey() + "\t" + escape(name);
            int number = count(place);
            String stored = served.valueOf(place, number);
            String value = stored == null ? live : unescape(stored);
            // Unbuffered, since the program may hang or halt.
            record.write((place + "\t" + number + "\t" + escape(value) + "\n").getBytes(StandardCharsets.UTF_8));
            return value;
        } catch (IOException e) {
            Boot.stop("cannot record a read: " + e.getMessage());
            return live;
        } finally {
            Threads.leave();
        }
    }

    /** Each repeat of a test is counted as if it were the only run, and an empty line comes before it. */
    private static synchronized int count(String key) throws IOException {
        for (; repeats < Harness.repeats(); repeats++) {
            counts.clear();
            record.write('\n');
        }
        int[] count = counts.get(key);
        if (count == null) {
            count = new int[1];
            counts.put(key, count);
        }
        return ++count[0];
    }

    /** Writes control characters, surrogates and the backslash as a backslash and four hex digits. */
    static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (letter < ' ' || letter == '\\' || Character.isSurrogate(letter)) {
                escaped.append('\\').append(Integer.toHexString(0x10000 | letter).substring(1));
            } else {
                escaped.append(letter);
            }
        }
        return escaped.toString();
    }

    private static String unescape(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == '\\') {
                plain.append((char) Integer.parseInt(text.substring(i + 1, i + 5), 16));
                i += 4;
            } else {
                plain.append(text.charAt(i));
            }
        }
        return plain.toString();
    }
}
