package dev.jriffle.runtime.reads;

import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Log;
import dev.jriffle.runtime.wire.Settings;
import java.time.Instant;
import java.util.TreeMap;

/**
 * Records each read of a hidden input, and serves it from an earlier run where that has it.
 *
 * <p>Its line in the log has fields of its own after the kind: what is read, source, class, method, file, line, thread, name,
 * number and value. Hooks run before the VM is up, so this class must have no static initializer.
 */
public final class Reads {
    static final String KIND = "read";
    static final String TIME = "TIME";
    /** The value of a variable or property that is not set. Any other text has {@code =} in front. */
    static final String ABSENT = "-";

    private static Attribution attribution;
    private static Served served;
    private static TreeMap<String, int[]> counts;

    private Reads() {}

    static void start(Settings settings) {
        served = new Served(settings.all("serve"));
        counts = new TreeMap<>();
        attribution = new Attribution(settings.all("source"));
    }

    static void stop() {
        attribution = null;
    }

    public static boolean isOn() {
        return attribution != null;
    }

    public static Instant instant(Instant live) {
        if (!isOn()) {
            return live;
        }
        String value = value(TIME, "Clock.instant", "", live.getEpochSecond() + " s " + live.getNano());
        int unit = value.indexOf(" s ");
        return Instant.ofEpochSecond(Long.parseLong(value.substring(0, unit)), Long.parseLong(value.substring(unit + 3)));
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
        if (!isOn() || ThreadState.current().isInside()) {
            return live;
        }
        Harness.enter();
        try {
            String site = attribution.siteOf(kind, source, new Throwable().getStackTrace());
            if (site == null) {
                return live;
            }
            String place = site + "\t" + ThreadState.current().key() + "\t" + escape(name);
            int number = count(place);
            String stored = served.valueOf(place, number);
            String value = stored == null ? live : unescape(stored);
            Log.write(KIND + "\t" + place + "\t" + number + "\t" + escape(value));
            return value;
        } finally {
            Harness.leave();
        }
    }

    /** Each repeat of a test is counted as if it were the only run. */
    static synchronized void repeating() {
        counts.clear();
        Log.write(KIND + "\t");
    }

    private static synchronized int count(String key) {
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

    static String unescape(String text) {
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
