package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.Origins;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.runtime.wire.Atom;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The plan's {@code only}, {@code skip} or {@code spared}, without the entries that are meant for other JVMs. */
final class NameList {
    private static final String ANY_ORIGIN = "";

    /** For each listed test or class, the origins for which it is listed. */
    private final Map<String, Set<String>> names = new HashMap<>();
    /** The same for each class that is listed or has a listed test. */
    private final Map<String, Set<String>> classes = new HashMap<>();

    /** @param folder the one that this JVM was started in */
    NameList(List<Atom> entries, String folder) {
        for (Atom entry : entries) {
            String[] fields = {"", "", ANY_ORIGIN};
            String[] given = entry.items();
            System.arraycopy(given, 0, fields, 0, Math.min(given.length, fields.length));
            if (fields[1].isEmpty() || fields[1].equals(folder)) {
                String name = Subject.withoutInvocation(fields[0]);
                add(names, name, fields[2]);
                add(classes, Subject.classIn(name), fields[2]);
            }
        }
    }

    /** A class stands for all that runs inside it. */
    boolean lists(Subject subject) {
        for (String name : subject.listings()) {
            if (applies(names, name, subject)) {
                return true;
            }
        }
        return false;
    }

    boolean listsPartOf(Subject itsClass) {
        return applies(classes, itsClass.className, itsClass) || lists(itsClass);
    }

    private static void add(Map<String, Set<String>> entries, String name, String origin) {
        entries.putIfAbsent(name, new HashSet<String>());
        entries.get(name).add(origin);
    }

    private static boolean applies(Map<String, Set<String>> entries, String name, Subject subject) {
        Set<String> origins = entries.get(name);
        if (origins == null || origins.contains(ANY_ORIGIN)) {
            return origins != null;
        }
        // A suite may come from another folder than its members.
        boolean isOwn = subject.type == null || Subject.classIn(name).equals(subject.className);
        return origins.contains(Origins.of(isOwn ? subject.type : Reflect.find(name, subject.type.getClassLoader())));
    }
}
