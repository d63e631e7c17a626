package dev.jriffle.agent.footprint;

import dev.jriffle.agent.footprint.Footprint.Use;
import dev.jriffle.agent.jvm.Origins;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.rewrite.Edit;
import dev.jriffle.agent.rewrite.Transformer;
import dev.jriffle.agent.run.Running;
import java.lang.ref.WeakReference;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Finds what a plug-in of the test framework builds for one test class and may hand to the next, such as a Spring context.
 *
 * <p>A plug-in is known by what it does: the framework calls it, and it constructs the project's objects with none of the
 * project's code on the stack. From then on it has hooks too, which tell the test classes that use it.
 */
final class Fixtures implements Edit {
    /** The second shows whether an object is built anew for each test. */
    static final int MOST_SEARCHES = 2;

    private static final Set<String> PLUG_INS = Collections.newSetFromMap(new ConcurrentHashMap<String, Boolean>());
    /** Those of the test classes that are open. */
    private static final List<Birth> RECENT = new CopyOnWriteArrayList<>();

    static final class Birth extends WeakReference<Object> {
        final Traced traced;
        final Subject testClass;
        final String plugIn;
        final boolean isInTest = Running.anyTest();
        /** Whether it is of the code under test, and not of the tests' own. */
        final boolean isMain;

        Birth(Traced traced, Object born, Subject testClass, String plugIn) {
            super(born);
            this.traced = traced;
            this.testClass = testClass;
            this.plugIn = plugIn;
            isMain = !Objects.equals(Origins.of(born.getClass()), Origins.of(testClass.type));
        }
    }

    @Override
    public String name() {
        return "plug-in";
    }

    @Override
    public boolean isWantedIn(String className, ClassLoader loader, ProtectionDomain domain) {
        return !PLUG_INS.isEmpty() && PLUG_INS.contains(className.replace('/', '.'));
    }

    @Override
    public void noted(String note) {
        new CodeHooks().noted(note);
    }

    static void made(Traced traced, Object born) {
        Subject testClass = Footprints.current;
        traced.searches = traced.searchedIn == testClass ? traced.searches + 1 : 1;
        traced.searchedIn = testClass;
        if (testClass == null || testClass.type != null && testClass.type.isInstance(born)) {
            return;
        }
        String plugIn = Callers.plugInBehindConstructor();
        if (plugIn == null) {
            return;
        }
        Birth birth = new Birth(traced, born, testClass, plugIn);
        for (Birth earlier : traced.births) {
            boolean isForEachTest = earlier.testClass == testClass && earlier.isInTest && birth.isInTest;
            if (isForEachTest || earlier.get() == null) {
                traced.births.remove(earlier);
            }
            if (isForEachTest) {
                RECENT.remove(earlier);
                return;
            }
        }
        traced.births.add(birth);
        RECENT.add(birth);
    }

    static void used(Traced traced, Object object) {
        Injections.used(object);
        for (Birth birth : traced.births) {
            if (birth.get() == object && birth.testClass != Footprints.current) {
                Footprints.note(Use.borrowed, birth.testClass.className);
            }
        }
    }

    static void closed(Subject testClass) {
        Map<String, Boolean> builtMain = new TreeMap<>();
        for (Birth birth : RECENT) {
            if (birth.testClass == testClass) {
                builtMain.merge(birth.plugIn, birth.isMain, Boolean::logicalOr);
            }
        }
        RECENT.removeIf(birth -> birth.testClass == testClass);
        Injections.closed(testClass, !builtMain.isEmpty());
        builtMain.forEach((plugIn, isMain) -> {
            Footprints.settings.line(testClass.className, isMain ? "built=main" : "built=test").subject(plugIn).write();
            if (PLUG_INS.add(plugIn) && !Transformer.editAgain(Collections.singleton(plugIn))) {
                Footprints.settings.line("", "unhooked").stack(plugIn).write();
            }
        });
    }
}
