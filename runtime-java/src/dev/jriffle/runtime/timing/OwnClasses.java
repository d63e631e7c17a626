package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.edit.ClassFile;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.TreeSet;

/** Notes the project's classes as they are defined, and gives them the sites that the plan needs. */
final class OwnClasses implements ClassEdits.Edit {
    private static final TreeSet<String> NAMES = new TreeSet<>();

    @Override
    public void apply(ClassFile file, ProtectionDomain domain) {
        DelayPlan plan = Delays.plan;
        URL origin = plan == null || domain == null || domain.getCodeSource() == null ? null : domain.getCodeSource().getLocation();
        if (origin == null) {
            return;
        }
        Harness.enter();
        try {
            String name = file.name();
            String path = origin.getPath();
            boolean isOwn = path.endsWith("/") && origin.getProtocol().equals("file") || plan.ownJars.contains(path.substring(path.lastIndexOf('/') + 1));
            if (isOwn) {
                synchronized (NAMES) {
                    NAMES.add(name);
                }
            }
            // A generated class has another name in each run.
            if (name.contains("$$") || name.contains("Mock$") || Frames.isFramework(name)) {
                return;
            }
            if (isOwn && plan.isTraced || plan.drawsSites) {
                new SiteEdit(file, null, JriffleThreads.class).apply();
            } else if (plan.namesSiteIn(name)) {
                new SiteEdit(file, plan, JriffleThreads.class).apply();
            }
        } finally {
            Harness.leave();
        }
    }

    static boolean appearIn(StackTraceElement[] stack) {
        synchronized (NAMES) {
            for (StackTraceElement frame : stack) {
                if (NAMES.contains(frame.getClassName())) {
                    return true;
                }
            }
            return false;
        }
    }
}
