package dev.jriffle.agent.protocol;

import dev.jriffle.agent.jvm.MainClass;
import dev.jriffle.runtime.wire.Stderr;
import java.io.IOException;
import java.util.List;

/** Hands a test JVM that a build tool started over to jriffle, which starts it again with the boot jar. */
public final class Relaunch {
    private Relaunch() {}

    public static void ifAsked() {
        List<String> mains = Session.plan().values("relaunch");
        if (Boolean.getBoolean("jriffle.relaunched") || mains.isEmpty() || !mains.contains(MainClass.name())) {
            return;
        }
        try {
            Process again = new ProcessBuilder(Session.binary(), "__relaunch", Session.folder().getPath()).inheritIO().start();
            Runtime.getRuntime().halt(again.waitFor());
        } catch (IOException | InterruptedException e) {
            String message = "cannot start the test JVM again: " + e;
            Events.error(message);
            throw Stderr.halt(message);
        }
    }
}
