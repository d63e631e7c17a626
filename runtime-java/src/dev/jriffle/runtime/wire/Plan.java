package dev.jriffle.runtime.wire;

import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * All that one JVM is asked to do. See docs/agent.md.
 *
 * <p>The agent's jar holds this package too, for a stock JDK. The boot jar's copy hides that one, so a JVM has one plan and one log.
 */
public final class Plan {
    static final String PROPERTY = "jriffle.plan";

    private static volatile Plan ofJvm;

    /** The kinds with an ID, in the order of those entries. */
    final List<Settings> switchedOn = new ArrayList<>();
    private final TreeMap<String, Settings> kinds = new TreeMap<>();
    private final TreeSet<String> served = new TreeSet<>();

    /** @throws IllegalArgumentException with a message for the user, if an entry is malformed */
    Plan(byte[] text) {
        boolean hasByteOrderMark = Atom.decode(text, 0, Math.min(text.length, 3)).equals("\uFEFF");
        for (int start = hasByteOrderMark ? 3 : 0, next; start < text.length; start = next + 1) {
            next = Atom.find('\n', text, start, text.length);
            int end = next > start && text[next - 1] == '\r' ? next - 1 : next;
            int colon = Atom.find(':', text, start, end);
            if (colon > start && colon < end - 1) {
                of(Atom.decode(text, start, colon)).add(new Atom(text, colon + 1, end, PROPERTY));
            } else if (end > start) {
                throw new IllegalArgumentException("bad entry " + Atom.decode(text, start, end) + " of -D" + PROPERTY + ": expected KIND:ATOM");
            }
        }
    }

    /** @param given entries with semicolons between them, or {@code @} and a file of them */
    public static Plan parse(String given) {
        if (!given.startsWith("@")) {
            // Two semicolons stand for one within an entry.
            return new Plan(given.replace(";;", "\0").replace(';', '\n').replace('\0', ';').getBytes(StandardCharsets.UTF_8));
        }
        File file = new File(given.substring(1));
        try (DataInputStream in = new DataInputStream(new FileInputStream(file))) {
            byte[] text = new byte[(int) file.length()];
            in.readFully(text);
            return new Plan(text);
        } catch (IOException e) {
            throw new IllegalArgumentException("bad -D" + PROPERTY + "=" + given + ": " + e.getMessage());
        }
    }

    /** The first call comes before any main method. It ends the JVM if the plan is malformed. */
    public static Plan ofJvm() {
        if (ofJvm == null) {
            take(System.getProperty(PROPERTY, ""));
        }
        return ofJvm;
    }

    /** Makes that the JVM's plan, with a log of its own. Only a warm JVM takes more than one. */
    public static void take(String given) {
        try {
            ofJvm = parse(given);
        } catch (IllegalArgumentException e) {
            throw Stderr.halt(e.getMessage());
        }
        Log.prepare(ofJvm.harness());
    }

    public synchronized Settings of(String kind) {
        kinds.putIfAbsent(kind, new Settings(kind, this));
        return kinds.get(kind);
    }

    /** The entries that belong to no kind. */
    public Settings harness() {
        return of("all");
    }

    /** The entries of a kind, for the code that carries them out. */
    public Settings serve(String kind) {
        served.add(kind);
        return of(kind);
    }

    /** The kind of the first ID, or null. */
    public Settings leading() {
        return switchedOn.isEmpty() ? null : switchedOn.get(0);
    }

    /** The ID of a kind that nothing in this JVM carries out, or null. */
    public Atom unserved() {
        for (Settings settings : switchedOn) {
            if (!served.contains(settings.kind)) {
                return settings.get("id");
            }
        }
        return null;
    }

    /** The ID under which this JVM runs. Null if it has none, or does not carry out all of its plan. */
    public String receipt() {
        return leading() == null || unserved() != null ? null : leading().get("id").value();
    }
}
