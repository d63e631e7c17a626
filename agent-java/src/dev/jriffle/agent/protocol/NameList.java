package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.Origins;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.Startup;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The session's {@code only} or {@code skip}, without the entries that are meant for other JVMs. */
final class NameList {
    private static final String ANY_ORIGIN = "";

    /** For each listed test or class, the origins for which it is listed. */
    private final Map<String, Set<String>> names = new HashMap<>();
    /** The same for each class that is listed or has a listed test. */
    private final Map<String, Set<String>> classes = new HashMap<>();

    private NameList(List<String> lines) {
        for (String line : lines) {
            String[] fields = (line + "\t\t").split("\t", -1);
            if (fields[1].isEmpty() || fields[1].equals(Startup.property("user.dir"))) {
                String name = Subject.withoutInvocation(fields[0]);
                add(names, name, fields[2]);
                add(classes, Subject.classIn(name), fields[2]);
            }
        }
    }

    /** Null if the session has no such file. */
    static NameList read(String file) {
        List<String> lines = Session.list(file);
        return lines == null ? null : new NameList(lines);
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
