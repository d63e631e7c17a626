package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.wire.Atom;

/** How a thread is held: {@code MILLIS[,turn-N][,each][,last-first]}. */
final class HoldRule {
    static final int LONGEST_MILLIS = 600_000;
    /** The turn of a hold that only puts threads in an order. It does not wait for those that sleep. */
    static final int BRIEF = 1;
    private static final int LAST_TURN = 9;
    private static final String TURN = "turn-";

    /** Null if the seed has drawn it. */
    final Atom atom;
    final int millis;
    /** 0 for a delay. Otherwise it ends when no other thread can run, and no hold has an earlier turn. */
    final int turn;
    /** Its calls are counted for each thread. */
    final boolean isForEach;
    /** Within its turn, the thread that came last goes first. */
    final boolean isLastFirst;

    HoldRule(Atom atom, int millis, int turn, boolean isForEach, boolean isLastFirst) {
        this.atom = atom;
        this.millis = millis;
        this.turn = turn;
        this.isForEach = isForEach;
        this.isLastFirst = isLastFirst;
    }

    static HoldRule of(Atom atom, int usualMillis) {
        String[] words = atom.value().split(",", -1);
        int turn = 0;
        boolean isForEach = false;
        boolean isLastFirst = false;
        for (int i = 1; i < words.length; i++) {
            if (words[i].startsWith(TURN)) {
                turn = atom.number(words[i].substring(TURN.length()), BRIEF, LAST_TURN);
            } else if (words[i].equals("each")) {
                isForEach = true;
            } else if (words[i].equals("last-first")) {
                isLastFirst = true;
            } else {
                throw atom.malformed("expected MILLIS[,turn-N][,each][,last-first]");
            }
        }
        return new HoldRule(atom, atom.value().isEmpty() ? usualMillis : atom.number(words[0], 1, LONGEST_MILLIS), turn, isForEach, isLastFirst);
    }

    /** As the log has it, for this call. A delay that was drawn has its full length there. */
    String print(String key, int call, int fullMillis) {
        if (turn > 0 && atom != null) {
            return atom.toString();
        }
        return key + "#" + call + "=" + (atom == null ? fullMillis : millis);
    }
}
