package dev.jriffle.agent.state;

import dev.jriffle.agent.protocol.Failures;
import dev.jriffle.runtime.wire.Line;
import dev.jriffle.runtime.wire.Settings;
import java.util.Arrays;

/** One test's or class's use of one root. */
final class Visit implements Use {
    /** Each look walks the whole root. */
    private static final int MOST_LOOKS = 500;

    private final Root root;
    private final How first;
    private final boolean isUndone;
    private final Snapshot before;
    private Snapshot latest;
    private int looks;
    /** The access since the latest look, and the last one after which the root had changed. */
    private Access pending;
    private Access writer;

    /** A getter only lends the object, so its caller is the one that changes it. */
    enum How { READ, LENT, WRITTEN }

    /** Where the code is about to read or write a root. */
    static final class Access {
        private final Throwable stack = new Throwable();
        private final How how;

        Access(How how) {
            this.how = how;
        }

        String[] frames() {
            return Arrays.stream(stack.getStackTrace()).filter(frame -> !frame.getClassName().startsWith("dev.jriffle.agent."))
                    .skip(how == How.LENT ? 1 : 0).map(Failures::printed).toArray(String[]::new);
        }
    }

    Visit(Root root, How first, boolean isUndone) {
        this.first = first;
        this.root = root;
        this.isUndone = isUndone;
        before = new Snapshot(root, isUndone);
        latest = before;
    }

    boolean isOfJdk() {
        return root.owner.equals(Root.JDK);
    }

    /** Whether each access is wanted, in order to find the one that writes. */
    boolean isWatched() {
        return isUndone && looks < MOST_LOOKS;
    }

    void look(Access next) {
        Snapshot now = new Snapshot(root, isUndone);
        if (latest.firstChange(now) != null) {
            writer = pending;
        }
        latest = now;
        pending = next;
        looks++;
    }

    /** Logs the use, unless it is of the JDK's state and has changed nothing. */
    @Override
    public void end(Settings settings, String scope) {
        look(null);
        String path = before.firstChange(latest);
        Line line = settings.line(scope, (first == How.WRITTEN ? "overwrites=" : "reads=") + root.owner).subject(root.name);
        if (path != null) {
            if (isUndone) {
                before.restore();
            }
            line.stack(writer == null ? new String[0] : writer.frames()).stock(before.at(path)).varied(latest.at(path));
            line.extra(0, Integer.toHexString(latest.texts.hashCode())).extra(1, path);
        }
        if (path != null || !isOfJdk()) {
            line.write();
        }
    }
}
