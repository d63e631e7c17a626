package dev.jriffle.runtime.environment;

import dev.jriffle.runtime.Clocks;
import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.WallClock;
import java.io.File;

/** Moves the wall clock to another day, and notes what keeps the real one. Hooks call it before the VM is up, so this class has no static initializer. */
public final class Shift {
    private static final String DATE = "date";

    private static long offset;

    private Shift() {}

    static void moveTo(long epochMillis) {
        offset = epochMillis - System.currentTimeMillis();
        WallClock.offset = new WallClock.Offset() {
            @Override
            public long millis() {
                return !Calls.areFollowed() || Calls.chooses(DATE, "") ? offset : 0;
            }
        };
        Clocks.follow();
    }

    static void stop() {
        WallClock.offset = null;
        offset = 0;
    }

    /** The program talks to something that has the real time. */
    public static void leavingJvm() {
        if (offset != 0 && Calls.areFollowed()) {
            Calls.chooses("outside", "");
        }
    }

    /** @param file a name or a path. Only jriffle knows which files the build has made. */
    public static void opening(Object file) {
        if (offset != 0 && Calls.areFollowed()) {
            String name = String.valueOf(file);
            if (!name.endsWith(".class") && !name.endsWith(".jar") && name.indexOf('\t') < 0 && name.indexOf('\n') < 0) {
                Calls.opened(new File(name).getAbsolutePath());
            }
        }
    }

    /** Class loaders look at the times of jars too, so only the program's own look counts. */
    public static void readingFileTime() {
        if (offset != 0 && Calls.areFollowed()) {
            StackTraceElement[] stack = new Throwable().getStackTrace();
            int caller = 2;
            while (caller < stack.length && stack[caller].getClassName().startsWith("java.nio.file.Files")) {
                caller++;
            }
            if (caller < stack.length && !Frames.isJdk(stack[caller])) {
                leavingJvm();
            }
        }
    }
}
