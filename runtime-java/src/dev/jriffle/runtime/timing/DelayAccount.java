package dev.jriffle.runtime.timing;

/** The delay points that one test has passed, and the time for which it has been held up. */
final class DelayAccount {
    /** Each point costs a stack trace, and a stress test passes millions. */
    private static final int MOST_STACKS = 1000;

    int starts;
    int chosen;
    int deaths;
    /** Threads that race may lose a few. */
    private int stacks;
    private long spent;
    private long heldUntil;
    private boolean hasHadFullDelay;
    /** How many holds with a turn there are, since when there have been any, and for how long before that. */
    private int turns;
    private long turnsBegan;
    private long spentInTurns;

    boolean affordsStack() {
        return stacks < MOST_STACKS && ++stacks > 0;
    }

    /**
     * How long a delay that begins {@code now} may last. Delays that overlap count once. Near the limit each gets half
     * of what is left, so that later points get a delay too.
     */
    synchronized long spend(long now, long wanted, long limit) {
        long paid = spent == 0 ? 0 : Math.max(0, heldUntil - now);
        long left = limit - spent;
        long nanos = Math.min(wanted, paid + (spent == 0 ? left : left / 2));
        if (nanos > paid) {
            spent += nanos - paid;
            heldUntil = now + nanos;
        }
        return nanos;
    }

    /** A delay that was to last until {@code end} is over. */
    synchronized void refund(long now, long end) {
        if (end == heldUntil && now < end) {
            spent = Math.max(1, spent - (end - now));
            heldUntil = now;
        }
    }

    /** When a hold with a turn must end. Together they hold a test up for no longer than one delay could, so that no test fails from their sum. */
    synchronized long beginTurn(long now, long limit) {
        turnsBegan = turns++ == 0 ? now : turnsBegan;
        return turnsBegan + limit - spentInTurns;
    }

    synchronized void endTurn(long now) {
        spentInTurns += --turns == 0 ? now - turnsBegan : 0;
    }

    /** True once. */
    synchronized boolean takeFullDelay() {
        boolean isFirst = !hasHadFullDelay;
        hasHadFullDelay = true;
        return isFirst;
    }
}
