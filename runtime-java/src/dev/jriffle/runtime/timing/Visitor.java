package dev.jriffle.runtime.timing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The way of one thread through the sites. No other thread uses it. */
final class Visitor {
    /** Later visits of a thread are neither counted nor held, so that a long loop stays fast. */
    static final int MOST_VISITS = 16;
    /** Enough for a getter that asks another. */
    private static final int MOST_STEPS_TO_CHECK = 6;

    /** The last call of one of the program's methods, which may turn out to be synchronized. */
    Trace.Access lastCall;
    /** The holds to make in the middle of the JDK's method that it is about to call, and that call. */
    HoldRule inside;
    HoldRule resizing;
    Trace.Access insideOf;
    /** The hash of the collection that it has last begun to walk, and whether it has just asked that for a view. */
    private int walked;
    private boolean hasView;

    /** How many sites it has passed since one in a class of tests. */
    private int stepsFromTest = MOST_STEPS_TO_CHECK;

    private DelayAccount account;
    private byte[] visits;
    private final List<Object> locks = new ArrayList<>();

    /** Counts a visit within one test. 0 once there have been too many. */
    int visit(DelayAccount current, Site site) {
        if (account != current) {
            account = current;
            visits = new byte[0];
        }
        if (site.number >= visits.length) {
            visits = Arrays.copyOf(visits, 2 * site.number + 1);
        }
        return visits[site.number] == MOST_VISITS ? 0 : ++visits[site.number];
    }

    /** The hash of the object that a call of the JDK is about. A step of an iterator reads its collection. */
    int objectOf(Site site, Object receiver) {
        int hash = System.identityHashCode(receiver);
        boolean isView = site.callee.equals("keySet") || site.callee.equals("values") || site.callee.equals("entrySet");
        if (isView || site.callee.equals("iterator") && !hasView) {
            walked = hash;
        }
        hasView = isView;
        return site.callee.equals("next") || site.callee.equals("iterator") ? walked : hash;
    }

    /** Counts a step to {@code site}, and says whether that is in a test's own code or close below it. */
    boolean isNearTest(Site site) {
        stepsFromTest = site.frame.substring(0, site.frame.lastIndexOf('.', site.frame.indexOf('('))).contains("Test") ? 0 : stepsFromTest + 1;
        return stepsFromTest < MOST_STEPS_TO_CHECK;
    }

    /** It is about to take {@code lock}. */
    void taking(Object lock) {
        locks.add(lock);
    }

    /** The hashes of those that it has. */
    String[] locks() {
        for (int at = locks.size() - 1; at >= 0; at--) {
            if (!isHeld(locks.get(at))) {
                locks.remove(at);
            }
        }
        String[] hashes = new String[locks.size()];
        for (int at = 0; at < hashes.length; at++) {
            hashes[at] = Integer.toHexString(System.identityHashCode(locks.get(at)));
        }
        return hashes;
    }

    private static boolean isHeld(Object lock) {
        return Thread.holdsLock(lock) || lock instanceof ReentrantLock && ((ReentrantLock) lock).isHeldByCurrentThread()
                || lock instanceof ReentrantReadWriteLock.WriteLock && ((ReentrantReadWriteLock.WriteLock) lock).isHeldByCurrentThread();
    }
}
