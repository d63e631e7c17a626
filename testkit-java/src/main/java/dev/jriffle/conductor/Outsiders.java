package dev.jriffle.conductor;

import java.util.ArrayList;
import java.util.List;

/** The other threads of the JVM, one of which may yet signal a thread that looks stuck. */
final class Outsiders {
    private static final String[] TEST_HARNESS = {
        "org.junit.", "junit.", "org.testng.", "org.apache.maven.surefire.", "org.gradle.", "com.intellij.rt.",
        Clock.class.getName() + ".",
    };
    private static final String[] HOUSEKEEPING = {
        "Common-Cleaner", "Cleaner-", "VirtualThread-unblocker", "surefire-", "junit-", "jriffle",
    };

    private final ThreadFamily family;
    private final Thread caller;
    private final Stillness stillness;

    Outsiders(ThreadFamily family, Thread caller, Settings settings) {
        this.family = family;
        this.caller = caller;
        this.stillness = new Stillness(settings);
    }

    /** Whether none of them will run unless it is woken. */
    boolean areDormant() {
        List<ThreadSample> samples = family.mayHaveVirtualThreads() ? null : stillness.prove(this::list);
        return samples != null && samples.stream()
                .allMatch(sample -> sample.state() != Thread.State.TIMED_WAITING || sample.frames.isIdleWorker());
    }

    private List<Thread> list() {
        List<Thread> outsiders = new ArrayList<>();
        Thread.getAllStackTraces().forEach((thread, stack) -> {
            if (thread != caller && (thread == family.creator || mayWorkForTheSubject(thread, new Frames(stack)))) {
                outsiders.add(thread);
            }
        });
        return outsiders;
    }

    private static boolean mayWorkForTheSubject(Thread thread, Frames frames) {
        ThreadGroup group = thread.getThreadGroup();
        String name = thread.getName();
        for (String prefix : HOUSEKEEPING) {
            if (name.startsWith(prefix)) {
                return false;
            }
        }
        boolean isTheJvms = group == null || group.getParent() == null && !name.startsWith("process reaper");
        return !isTheJvms && !(thread instanceof ConductedThread) && !name.equals("DestroyJavaVM") && !frames.has(TEST_HARNESS);
    }
}
