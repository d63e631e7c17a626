package dev.jriffle.runtime.environment;

import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Recorder;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Line;
import dev.jriffle.runtime.wire.Settings;
import java.util.TreeMap;

/** Decides call by call, while {@code jriffle debug} looks for the line. It has no static initializer. */
final class Calls {
    private static Settings settings;
    private static Recorder recorder;
    /** For each file, the test or class that last opened it. */
    private static TreeMap<String, String> opened;

    private Calls() {}

    static void start(Settings given) {
        settings = given;
        opened = new TreeMap<>();
        recorder = Recorder.of(given);
    }

    static void stop() {
        recorder = null;
    }

    static boolean areFollowed() {
        return recorder != null;
    }

    /** Only while calls are followed. The value that the call would get unvaried is for the log. */
    static boolean chooses(String api, String live) {
        return !ThreadState.current().isInside() && recorder.chooses(api, new Recorder.Details() {
            @Override
            public void show(Line line) {
                line.stock(live);
            }
        });
    }

    static void opened(String path) {
        ThreadState thread = ThreadState.current();
        String during = Harness.during(thread);
        synchronized (opened) {
            if (thread.isInside() || during.equals(opened.put(path, during))) {
                return;
            }
        }
        settings.line(during, "opened").subject(path).write();
    }
}
