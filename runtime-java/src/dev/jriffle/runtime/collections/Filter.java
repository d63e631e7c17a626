package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The settings {@code include} and {@code exclude}: which APIs and which callers are shuffled. */
public final class Filter {
    /** The JDK's packages whose frames count as a library's, and which it may load without a word. */
    private static final String UNANNOUNCED_PACKAGES = "org.w3c.,org.xml.,org.ietf.,org.jcp.,org.omg.,com.oracle.,netscape.,apple.,com.apple.";

    /** Every name that selects an API: {@code NAME} or {@code OTHER=NAME}, with commas between them. */
    private static String apiNames;

    private final Selection included;
    private final Selection excluded;
    private final boolean hasPatterns;
    private final boolean namesApis;
    /** Until a class that matches a prefix has been loaded, no stack can hold one, and none is walked. */
    private volatile boolean callerMayMatch;

    private Filter(Selection included, Selection excluded) {
        this.included = included;
        this.excluded = excluded;
        hasPatterns = !included.patterns.isEmpty() || !excluded.patterns.isEmpty();
        namesApis = !included.apis.isEmpty() || !excluded.apis.isEmpty();
        // Loading these later, in the middle of loading another class, would come back here.
        Frames.isSurelyJdk("");
        for (String start : UNANNOUNCED_PACKAGES.split(",")) {
            packageLoaded(start);
        }
        if (Callers.installed != null && !(included.callers.isEmpty() && excluded.callers.isEmpty())) {
            Callers.installed.prepare();
        }
        // The JDK has loaded the classes that these name by now.
        if (System.getProperty("java.system.class.loader") != null || System.getProperty("java.security.manager") != null) {
            packageLoaded("");
        }
    }

    public static void knowApis(String names) {
        apiNames = names;
    }

    /** Null if the plan filters nothing. */
    static Filter of(Settings settings) {
        Selection included = new Selection(settings.all("include"));
        Selection excluded = new Selection(settings.all("exclude"));
        for (Atom pattern : settings.all("pattern")) {
            included.addPattern(pattern, pattern.value());
        }
        return included.isEmpty() && excluded.isEmpty() ? null : new Filter(included, excluded);
    }

    /** For identity hashes, which no one call makes. */
    boolean allowsApi(String api) {
        return (included.isOpenToAllApis() || included.hasApi(api, null)) && !excluded.hasApi(api, null);
    }

    boolean includesByName(String api) {
        return included.apis.contains(api);
    }

    boolean allowsCurrentCall(String api, ThreadState thread) {
        if (!hasPatterns) {
            if (namesApis && !allowsApi(api)) {
                return false;
            }
            if (!callerMayMatch) {
                return included.callers.isEmpty();
            }
        }
        // Walking the stack walks hash tables too.
        thread.pauses++;
        try {
            String caller = hasPatterns || Callers.installed == null ? null : Callers.installed.firstOutsideJdk();
            if (caller != null) {
                return allows(api, null, caller);
            }
            StackTraceElement[] stack = new Throwable().getStackTrace();
            StackTraceElement site = Frames.firstOutsideJdk(stack);
            return allows(api, Frames.chooser(stack), site == null ? "" : site.getClassName());
        } finally {
            thread.pauses--;
        }
    }

    boolean allows(String api, StackTraceElement chooser, String caller) {
        return (included.isOpenToAllApis() || included.hasApi(api, chooser)) && !excluded.hasApi(api, chooser)
                && (included.callers.isEmpty() || included.hasCaller(caller)) && !excluded.hasCaller(caller);
    }

    void classLoaded(Class<?> type) {
        if (callerMayMatch) {
            return;
        }
        String name = type.getName();
        if (type.getClassLoader() != null) {
            if (included.hasCaller(name) || excluded.hasCaller(name)) {
                callerMayMatch = true;
            }
        } else if (!Frames.isSurelyJdk(name)) {
            // The VM does not tell what one class of the boot class path loads for another.
            packageLoaded(name.substring(0, name.indexOf('.', name.indexOf('.') + 1) + 1));
        }
    }

    /** Any class whose name starts so may be on a stack from now on. */
    private void packageLoaded(String start) {
        if (included.overlaps(start) || excluded.overlaps(start)) {
            callerMayMatch = true;
        }
    }

    private static final class Selection {
        final List<String> apis = new ArrayList<>();
        final List<String> callers = new ArrayList<>();
        final List<Pattern> patterns = new ArrayList<>();

        Selection(List<Atom> settings) {
            for (Atom setting : settings) {
                for (String part : setting.value().split(",")) {
                    add(setting, part.trim());
                }
            }
        }

        private void add(Atom setting, String entry) {
            if (entry.length() > 1 && entry.startsWith("/") && entry.endsWith("/")) {
                addPattern(setting, entry.substring(1, entry.length() - 1).replace("%2C", ",").replace("%25", "%"));
            } else if (!entry.isEmpty() && !addApi(entry)) {
                requireClassPrefix(setting, entry);
                callers.add(entry);
            }
        }

        private boolean addApi(String entry) {
            for (String known : apiNames.split(",")) {
                if (known.equals(entry) || known.startsWith(entry + "=")) {
                    apis.add(known.substring(known.indexOf('=') + 1));
                    return true;
                }
            }
            return false;
        }

        private static void requireClassPrefix(Atom setting, String entry) {
            for (int i = 0; i < entry.length(); i++) {
                char letter = entry.charAt(i);
                if (letter != '.' && !Character.isJavaIdentifierPart(letter) && !Character.isSurrogate(letter)) {
                    throw setting.malformed("\"" + entry + "\" is neither an API of `jriffle apis` nor the start of a class name");
                }
            }
        }

        void addPattern(Atom setting, String regex) {
            try {
                patterns.add(Pattern.compile(regex));
            } catch (PatternSyntaxException e) {
                throw setting.malformed(e.getDescription());
            }
        }

        boolean isEmpty() {
            return apis.isEmpty() && callers.isEmpty() && patterns.isEmpty();
        }

        boolean isOpenToAllApis() {
            return apis.isEmpty() && patterns.isEmpty();
        }

        boolean hasApi(String api, StackTraceElement chooser) {
            String method = chooser == null ? api : chooser.getClassName() + "." + chooser.getMethodName();
            for (Pattern pattern : patterns) {
                if (pattern.matcher(api).matches() || pattern.matcher(method).matches()
                        || (chooser != null && pattern.matcher(chooser.toString()).matches())) {
                    return true;
                }
            }
            return apis.contains(api);
        }

        boolean overlaps(String start) {
            for (String prefix : callers) {
                if (prefix.startsWith(start)) {
                    return true;
                }
            }
            return hasCaller(start);
        }

        boolean hasCaller(String className) {
            for (String prefix : callers) {
                if (className.startsWith(prefix)) {
                    return true;
                }
            }
            return false;
        }
    }
}
