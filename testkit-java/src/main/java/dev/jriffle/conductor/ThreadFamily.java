package dev.jriffle.conductor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The conducted threads and the threads that they start, which inherit this group. */
final class ThreadFamily extends ThreadGroup {
    private static final String CARRIERS = "CarrierThreads";

    final Thread creator = Thread.currentThread();
    private final RunState state;
    private volatile boolean hasChildren;

    // A virtual thread joins no group and cannot be listed, but making one asks for this value.
    private final InheritableThreadLocal<Boolean> birthNotice = new InheritableThreadLocal<Boolean>() {
        @Override
        protected Boolean childValue(Boolean parentValue) {
            hasChildren = true;
            return parentValue;
        }
    };

    ThreadFamily(RunState state) {
        super("conductor");
        this.state = state;
    }

    void watchForChildren() {
        birthNotice.set(true);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (!state.fail(thread, thrown) && !(thrown instanceof InterruptedException)) {
            super.uncaughtException(thread, thrown);
        }
    }

    List<Thread> members() {
        return threadsOf(this);
    }

    /** The members, and the carriers on which any virtual children run. */
    List<Thread> watched() {
        List<Thread> watched = members();
        ThreadGroup carriers = carriers();
        if (carriers != null) {
            watched.addAll(threadsOf(carriers));
        }
        return watched;
    }

    boolean mayHaveVirtualThreads() {
        return carriers() != null;
    }

    static boolean isCarrier(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        return group != null && CARRIERS.equals(group.getName());
    }

    private ThreadGroup carriers() {
        if (!hasChildren) {
            return null;
        }
        ThreadGroup root = this;
        while (root.getParent() != null) {
            root = root.getParent();
        }
        ThreadGroup[] groups = new ThreadGroup[16];
        int count;
        while ((count = root.enumerate(groups, false)) == groups.length) {
            groups = new ThreadGroup[2 * count];
        }
        return Arrays.stream(groups, 0, count).filter(group -> CARRIERS.equals(group.getName())).findAny().orElse(null);
    }

    private static List<Thread> threadsOf(ThreadGroup group) {
        Thread[] threads = new Thread[16];
        int count;
        while ((count = group.enumerate(threads)) == threads.length) {
            threads = new Thread[2 * count];
        }
        return new ArrayList<>(Arrays.asList(threads).subList(0, count));
    }
}
