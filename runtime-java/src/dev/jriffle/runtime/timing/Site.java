package dev.jriffle.runtime.timing;

import java.util.Arrays;
import java.util.TreeMap;

/** A place in the program's code at which a thread may touch what another one does. */
final class Site {
    /** What the instruction there does. A synchronized method has its monitor by the time of {@code enter}, so threads are held at its call. */
    static final String READ = "read";
    static final String WRITE = "write";
    static final String LOCK = "lock";
    static final String CALL = "call";
    static final String ENTER = "enter";
    /** The two holds in the middle of a collection's method, as specs/timing/collections.toml names them. */
    static final String INSIDE = "inside";
    static final String RESIZING = "resizing";
    /** In place of the hash of a field's name: all that the JDK keeps for the whole JVM. */
    static final int DEFAULTS = 1;

    /** A warm JVM edits the same classes again and again. */
    private static final TreeMap<String, Site> KNOWN = new TreeMap<>();
    private static volatile Site[] all = new Site[1024];

    final String act;
    /** {@code ACT@CLASS.METHOD/TARGET}. It has no line, so that an edit elsewhere keeps a replay working. */
    final String key;
    final String frame;
    /** The field that it uses, or that its receiver came from. Empty if there is none. */
    final String subject;
    /** The JDK's method that it calls, or empty. */
    final String callee;
    /** Tells the fields of one object apart. */
    final int member;
    int number;

    Site(String act, String name, String frame, String subject, String callee, int member) {
        this.act = act;
        key = act + "@" + name;
        this.frame = frame;
        this.subject = subject;
        this.callee = callee;
        this.member = member;
    }

    /** That of another hold at this site. */
    String key(String api) {
        return api + key.substring(act.length());
    }

    /** The number by which the hook names it. */
    static synchronized int register(Site site) {
        Site known = KNOWN.putIfAbsent(site.key + site.frame, site);
        if (known != null) {
            return known.number;
        }
        site.number = KNOWN.size();
        Site[] table = site.number < all.length ? all : Arrays.copyOf(all, 2 * all.length);
        table[site.number] = site;
        all = table;
        return site.number;
    }

    static Site of(int number) {
        return all[number];
    }
}
