package dev.jriffle.agent.protocol;

import dev.jriffle.runtime.wire.Atom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/** A part of the plan's steps in which no step repeats, so that a framework can run it in one go. */
public final class Pass {
    /** The place of a test that no step names. */
    public static final int LAST = Integer.MAX_VALUE;

    /** A class to hand to a framework. */
    public static final class Root {
        public final String framework;
        public final String className;

        private Root(String framework, String className) {
            this.framework = framework;
            this.className = className;
        }
    }

    private static final String ANY_ROOT = "";

    private static volatile Pass current;

    /** By root and name, since one test may run in several roots: an inherited nested class, or a member of two suites. */
    private final Map<String, Integer> places = new HashMap<>();
    /** The place of the first step of each class, by root and name. */
    private final Map<String, Integer> classPlaces = new HashMap<>();
    private int size;
    private final Map<String, List<String>> stepsByRoot = new HashMap<>();
    private final Map<String, Root> roots = new LinkedHashMap<>();

    private Pass() {}

    public static List<Pass> cut(List<Atom> steps) {
        List<Pass> passes = new ArrayList<>();
        Pass pass = null;
        for (Atom step : steps) {
            String[] fields = step.items();
            if (fields.length != 3) {
                throw step.malformed("expected a framework, a root class and a name");
            }
            String name = Subject.withoutInvocation(fields[2]);
            if (pass == null || pass.places.containsKey(fields[1] + "\t" + name)) {
                pass = new Pass();
                passes.add(pass);
            }
            pass.add(fields[0], fields[1], name);
        }
        return passes;
    }

    private void add(String framework, String root, String name) {
        for (String prefix : new String[] {root + "\t", ANY_ROOT + "\t"}) {
            places.putIfAbsent(prefix + name, size);
            classPlaces.putIfAbsent(prefix + Subject.classIn(name), size);
        }
        size++;
        stepsByRoot.computeIfAbsent(root, it -> new ArrayList<>()).add(name);
        roots.putIfAbsent(framework + " " + root, new Root(framework, root));
    }

    /** The pass that the driver is running. Null under a build tool, which keeps its own order. */
    public static Pass current() {
        return current;
    }

    public void begin() {
        current = this;
    }

    public static void endAll() {
        current = null;
    }

    /** In the order of their first steps. */
    public Collection<Root> roots() {
        return roots.values();
    }

    public List<String> stepsIn(String root) {
        return stepsByRoot.get(root);
    }

    /** A runner that hides its members' root leaves them with one that no step has. */
    private String key(Subject subject, String name) {
        return (stepsByRoot.containsKey(subject.root) ? subject.root : ANY_ROOT) + "\t" + name;
    }

    boolean lists(Subject subject) {
        for (String name : subject.listings()) {
            if (places.containsKey(key(subject, name))) {
                return true;
            }
        }
        return false;
    }

    boolean listsPartOf(Subject itsClass) {
        return classPlaces.containsKey(ANY_ROOT + "\t" + itsClass.className) || lists(itsClass);
    }

    /** The index of the first step that runs a test, or any part of a class. */
    public int placeOf(Subject subject) {
        int place = subject.method == null ? classPlaces.getOrDefault(key(subject, subject.className), LAST) : LAST;
        for (String name : subject.listings()) {
            place = Math.min(place, places.getOrDefault(key(subject, name), LAST));
        }
        return place;
    }

    /** A copy in the order of the places, each of which is asked for once. Ties keep their order. */
    public static <T> List<T> sorted(Collection<? extends T> items, ToIntFunction<T> placeOf) {
        Map<Integer, List<T>> byPlace = new TreeMap<>();
        for (T item : items) {
            byPlace.computeIfAbsent(placeOf.applyAsInt(item), place -> new ArrayList<>()).add(item);
        }
        List<T> sorted = new ArrayList<>();
        byPlace.values().forEach(sorted::addAll);
        return sorted;
    }
}
