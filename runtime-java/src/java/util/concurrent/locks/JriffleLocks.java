package java.util.concurrent.locks;

/** It is here because the owner of a lock is protected. */
public final class JriffleLocks {
    private JriffleLocks() {}

    /** Null unless {@code blocker} is a lock that some thread has. */
    public static Thread ownerOf(Object blocker) {
        return blocker instanceof AbstractOwnableSynchronizer ? ((AbstractOwnableSynchronizer) blocker).getExclusiveOwnerThread() : null;
    }
}
