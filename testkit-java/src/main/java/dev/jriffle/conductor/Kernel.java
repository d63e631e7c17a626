package dev.jriffle.conductor;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Asks Linux whether a thread is asleep. The JVM shows a woken thread as waiting until it has run, whereas the
 * kernel marks it runnable before the call that woke it returns.
 */
final class Kernel {
    enum Answer { ASLEEP, AWAKE, UNKNOWN }

    private static final File TASKS = new File("/proc/self/task");
    private static final boolean AVAILABLE = new File("/proc/self/schedstat").exists();

    private final Map<Thread, String> tasks = new IdentityHashMap<>();
    private final byte[] buffer = new byte[128];

    static String currentTask() {
        try {
            return AVAILABLE ? Files.readSymbolicLink(Paths.get("/proc/thread-self")).getFileName().toString() : null;
        } catch (IOException | SecurityException unknown) {
            return null;
        }
    }

    /** AWAKE if any is, and otherwise UNKNOWN if any is. */
    Answer about(Iterable<ThreadSample> samples) {
        Answer answer = Answer.ASLEEP;
        Map<String, String> byTime = null;
        for (ThreadSample sample : samples) {
            String task = tasks.get(sample.thread);
            if (task == null) {
                // Java has no name for the kernel's task, but both count its processor time in nanoseconds.
                String time = Long.toString(sample.processorTime);
                task = sample.thread instanceof ConductedThread ? ((ConductedThread) sample.thread).task : null;
                if (task == null) {
                    byTime = byTime == null ? tasksByTime() : byTime;
                    task = byTime.get(time);
                }
                if (task == null || !time.equals(processorTime(task))) {
                    answer = Answer.UNKNOWN;
                    continue;
                }
                tasks.put(sample.thread, task);
            }
            if (!isAsleep(task)) {
                return Answer.AWAKE;
            }
        }
        return answer;
    }

    /** Whether every other thread of this process is asleep. */
    boolean isCallerAlone() {
        String own = currentTask();
        for (String task : allTasks()) {
            if (!task.equals(own) && !isAsleep(task)) {
                return false;
            }
        }
        return true;
    }

    private boolean isAsleep(String task) {
        String stat = read(task, "stat");
        return stat.startsWith(") S", stat.lastIndexOf(')'));
    }

    private static String[] allTasks() {
        String[] all = AVAILABLE ? TASKS.list() : null;
        return all == null ? new String[0] : all;
    }

    /** A time that two tasks share maps to null. */
    private Map<String, String> tasksByTime() {
        Map<String, String> byTime = new HashMap<>();
        for (String task : allTasks()) {
            String time = processorTime(task);
            byTime.put(time, byTime.containsKey(time) ? null : task);
        }
        return byTime;
    }

    private String processorTime(String task) {
        return read(task, "schedstat").split(" ", 2)[0];
    }

    /** The start of the file, or nothing if the task has ended. */
    private String read(String task, String file) {
        try (InputStream in = new FileInputStream(new File(TASKS, task + "/" + file))) {
            return new String(buffer, 0, Math.max(in.read(buffer), 0), StandardCharsets.ISO_8859_1);
        } catch (IOException ended) {
            return "";
        }
    }
}
