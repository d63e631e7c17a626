package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Mix;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Log;
import dev.jriffle.runtime.wire.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;

/** Where threads are held: at the calls that the plan names, and unless it names them all, at those of the seed's pattern. */
final class DelayPlan {
    static final int START = 0;
    static final int IN_TEST = 1;
    static final int IN_OTHER = 2;
    /** The keys that stand for every start of a thread or a task, and for every thread that has just made one. */
    static final String ANY_START = "start@*";
    static final String ANY_STARTER = "starter@*";

    /** The patterns of a schedule's first executions, by their places. Later ones draw their points. */
    private static final int STARTS = 0;
    private static final int TEST_THREAD = 1;
    private static final int OTHER_THREADS = 2;
    private static final int ODD_STARTS = 3;
    private static final int EVEN_STARTS = 4;
    /** A schedule counts its seeds up from the start of a block, so that a seed tells its place. */
    private static final long BLOCK = 100_000;

    private static final int USUAL_MILLIS = 250;
    /** In one test. Each is one launch when a failure is narrowed down. */
    private static final int MOST_CHOSEN = 16;
    private static final int FOR_CALLBACKS = 4;
    /** Of the later calls at a point, the seed takes one in four. */
    private static final int FIRST_CALLS = 2;

    final Settings settings;
    /** In milliseconds: one delay, and all those of a test. */
    final int most;
    final int sum;
    final boolean isControl;
    final boolean isExplicit;
    final boolean isWarm;
    /** All sites of the project's classes are followed, and {@link #trace} logs them. */
    final boolean isTraced;
    final Trace trace;
    /** The names of the jars whose classes are the project's. */
    final List<String> ownJars;
    /** No search follows a plain program, so its seed chooses holds at sites. */
    final boolean drawsSites;
    private final TreeMap<String, List<HoldRule>> rules = new TreeMap<>();
    private final TreeSet<String> classesWithSites = new TreeSet<>();
    private final long seed;
    private final int place;

    DelayPlan(Settings settings) {
        this.settings = settings;
        int one = millis(settings.get("max-delay"), USUAL_MILLIS);
        sum = millis(settings.get("max-delay-sum"), Math.min(3 * one, HoldRule.LONGEST_MILLIS));
        most = Math.min(one, sum);
        isControl = settings.isControl();
        isExplicit = settings.isOnlyChosen();
        seed = settings.seed();
        place = (int) Math.floorMod(seed - 1, BLOCK);
        isWarm = settings.isWarm();
        isTraced = isExplicit && settings.isTraced();
        trace = new Trace(settings);
        ownJars = settings.plan.harness().values("own");
        drawsSites = !isExplicit && place > EVEN_STARTS && !Log.isOn();
        for (Atom call : settings.calls()) {
            rules.putIfAbsent(call.name, new ArrayList<HoldRule>());
            rules.get(call.name).add(HoldRule.of(call, most));
            int method = call.name.lastIndexOf('.', call.name.indexOf('/'));
            if (method > 0) {
                classesWithSites.add(call.name.substring(call.name.indexOf('@') + 1, method));
            }
        }
    }

    private static int millis(Atom atom, int usual) {
        return atom == null || atom.value().isEmpty() ? usual : atom.number(1, HoldRule.LONGEST_MILLIS);
    }

    boolean names(String key) {
        return rules.containsKey(key);
    }

    boolean namesSiteIn(String className) {
        return classesWithSites.contains(className);
    }

    /** The hold that the plan names for this call, which is the thread's own {@code visit}, or null. One for the running test goes before one for each. */
    HoldRule named(String key, int call, int visit, String during) {
        HoldRule found = null;
        for (HoldRule rule : rules.getOrDefault(key, new ArrayList<HoldRule>())) {
            if (rule.atom.namesCall(rule.isForEach ? visit : call) && (rule.atom.during == null ? found == null : rule.atom.during.equals(during))) {
                found = rule;
            }
        }
        return found;
    }

    /** The hold for a visit of a site, or null. */
    HoldRule atSite(String key, int call, int visit, String during) {
        if (!drawsSites) {
            return named(key, call, visit, during);
        }
        long draw = Mix.of(seed, key) >>> 1;
        boolean isChosen = draw % 3 == 0 && visit == 1 + (draw >>> 8) % 4 / 3;
        return isChosen ? new HoldRule(null, most, HoldRule.BRIEF + 1 + (int) ((draw >>> 16) % 2), true, (draw >>> 24) % 2 == 0) : null;
    }

    /** The delay that the pattern gives this call, or null. Where it draws sites, three seeds in four put the starts in an order instead. */
    HoldRule drawn(String key, int call, int role, DelayAccount account) {
        int order = drawsSites ? place % 4 : 0;
        if (order > 0) {
            boolean isHeld = order == 3 ? key.startsWith("starter@") : role == START;
            return isHeld ? new HoldRule(null, most, HoldRule.BRIEF, false, order == 2) : null;
        }
        int start = role == START ? ++account.starts : 0;
        long draw = Mix.of(Mix.of(seed, key), call) >>> 1;
        // A test's own callback often signals last, after a library has used up the others.
        int room = key.startsWith("signal@") && key.contains("Test") ? MOST_CHOSEN + FOR_CALLBACKS : MOST_CHOSEN;
        if (isExplicit || account.chosen >= room || !holds(role, start, draw >>> 2) || call > FIRST_CALLS && draw % 4 != 0) {
            return null;
        }
        // Each is a little less late than the one before, so that they overtake each other.
        return new HoldRule(null, Math.max(1, most - most * (account.chosen++ % 4) / 8), 0, false, false);
    }

    private boolean holds(int role, int start, long draw) {
        switch (place) {
            case STARTS:
                return role == START;
            case ODD_STARTS:
                return start % 2 == 1;
            case EVEN_STARTS:
                return role == START && start % 2 == 0;
            case TEST_THREAD:
                return role == IN_TEST;
            case OTHER_THREADS:
                return role == IN_OTHER;
            default:
                return draw % 3 == 0;
        }
    }
}
