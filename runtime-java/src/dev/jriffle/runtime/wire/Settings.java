package dev.jriffle.runtime.wire;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The entries of one kind in the plan. They do not change once the JVM has started, so any thread may read them. */
public final class Settings {
    private static final long SEEDS_PER_SCHEDULE = 100_000;

    public final String kind;
    public final Plan plan;
    private final TreeMap<String, List<Atom>> atoms = new TreeMap<>();

    Settings(String kind, Plan plan) {
        this.kind = kind;
        this.plan = plan;
    }

    void add(Atom atom) {
        atoms.putIfAbsent(atom.name, new ArrayList<Atom>());
        atoms.get(atom.name).add(atom);
        if (atom.name.equals("id")) {
            plan.switchedOn.add(this);
        }
    }

    /** Adds an entry that stands for a system property, and returns its atom. */
    public Atom add(String atom, String property) {
        byte[] text = atom.getBytes(StandardCharsets.UTF_8);
        Atom added = new Atom(text, 0, text.length, property);
        add(added);
        return added;
    }

    /** Makes a setting of a system property, unless there is one of that name. */
    public void addShorthand(String name, String property) {
        String value = System.getProperty(property);
        if (value != null && !has(name)) {
            add(name + "=" + value.replace('\t', ' '), property);
        }
    }

    public boolean has(String name) {
        return atoms.containsKey(name);
    }

    /** In the order of the plan. */
    public List<Atom> all(String name) {
        return has(name) ? atoms.get(name) : new ArrayList<Atom>();
    }

    public List<String> values(String name) {
        List<String> values = new ArrayList<>();
        for (Atom atom : all(name)) {
            values.add(atom.value());
        }
        return values;
    }

    /** The last setting of that name, or null. */
    public Atom get(String name) {
        return has(name) ? atoms.get(name).get(atoms.get(name).size() - 1) : null;
    }

    /** Whether the plan has an ID for this kind. */
    public boolean isOn() {
        return has("id");
    }

    /** What comes before the seed in the ID: the kind's name, or one of its modes. */
    public String mode() {
        String id = get("id").value();
        if (id.indexOf('-') < 0) {
            throw get("id").malformed("expected MODE-SEED, such as stable-42");
        }
        return id.startsWith(kind + "-") ? kind : id.substring(0, id.indexOf('-'));
    }

    public long seed() {
        return get("id").seed(get("id").value().substring(mode().length() + 1));
    }

    /** The kind is to do all of its work, and then give the stock answers. */
    public boolean isControl() {
        return plan.harness().has("control");
    }

    /** The JVM runs one plan after another. */
    public boolean isWarm() {
        return plan.harness().has("warm");
    }

    /** Each call is to be logged. */
    public boolean isTraced() {
        return plan.harness().has("traced");
    }

    /** No call is varied but those that {@link #chosen} finds. */
    public boolean isOnlyChosen() {
        return has("only");
    }

    /** The atom that names this call, or null. One for the running test or class goes before one for each. */
    public Atom chosen(String apiAtSite, int call, String during) {
        Atom found = null;
        for (Atom atom : all(apiAtSite)) {
            if (atom.namesCall(call) && (atom.during == null ? found == null : atom.during.equals(during))) {
                found = atom;
            }
        }
        return found;
    }

    /** The value of the atom that names this call, or else {@code byId} unless only named calls are varied. Null to leave the call alone. */
    public String answer(String apiAtSite, int call, String during, String byId) {
        Atom named = chosen(apiAtSite, call, during);
        return named != null ? named.value() : isOnlyChosen() ? null : byId;
    }

    /** The place of its ID in the schedule, from 0. */
    public int place() {
        return (int) Math.floorMod(seed() - 1, SEEDS_PER_SCHEDULE);
    }

    /** Whether any atom names calls of this API. */
    public boolean mentions(String api) {
        String next = atoms.ceilingKey(api + "@");
        return next != null && next.startsWith(api + "@");
    }

    /** All atoms with a site. */
    public List<Atom> calls() {
        List<Atom> calls = new ArrayList<>();
        for (List<Atom> named : atoms.values()) {
            if (named.get(0).hasSite()) {
                calls.addAll(named);
            }
        }
        return calls;
    }

    /** A line of this kind for the log. */
    public Line line(String during, String atom) {
        return new Line(kind, during, atom);
    }
}
