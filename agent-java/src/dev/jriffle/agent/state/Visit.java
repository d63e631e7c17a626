package dev.jriffle.agent.state;

import dev.jriffle.agent.protocol.Failures;

/** One test's or class's use of one root. */
final class Visit {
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

        private String frames() {
            StringBuilder frames = new StringBuilder();
            boolean skips = how == How.LENT;
            for (StackTraceElement frame : stack.getStackTrace()) {
                if (!frame.getClassName().startsWith("dev.jriffle.agent.")) {
                    frames.append(skips ? "" : plain(Failures.printed(frame)) + '\u001f');
                    skips = false;
                }
            }
            return frames.toString();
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

    /** The line for the log, without the scope. Null for state of the JDK's that has not changed. */
    String end() {
        look(null);
        String path = before.firstChange(latest);
        String line = plain(root.name) + "\t" + root.owner + "\t" + (first == How.WRITTEN ? "overwrites" : "reads");
        if (path == null) {
            return isOfJdk() ? null : line;
        }
        if (isUndone) {
            before.restore();
        }
        return String.join("\t", line, Integer.toHexString(latest.texts.hashCode()), plain(path), plain(before.at(path)),
                plain(latest.at(path)), writer == null ? "" : writer.frames());
    }

    static String plain(String text) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < ' ' ? ' ' : letters[i];
        }
        return new String(letters);
    }
}
