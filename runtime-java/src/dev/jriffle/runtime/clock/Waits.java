package dev.jriffle.runtime.clock;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.Slot;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.edit.ClassFile;
import dev.jriffle.runtime.edit.Code;
import dev.jriffle.runtime.edit.Opcodes;
import java.security.ProtectionDomain;
import java.util.List;

/** The clock never stands still across a wait. The JDK calls these hooks before the VM is up, so this class has no static initializer. */
public final class Waits implements ClassEdits.Edit {
    /** Null while the kind is off. */
    private static Hand hand;
    /** For each thread, whether it has waited since its last read. */
    private static Slot<boolean[]> waited;

    static void start(Hand given) {
        if (waited == null) {
            waited = new Slot<boolean[]>() {
                @Override
                protected boolean[] create() {
                    // It has waited to be started.
                    return new boolean[] {true};
                }
            };
        }
        hand = given;
    }

    static void stop() {
        hand = null;
    }

    /** Each wait is told of once. */
    static boolean take(ThreadState thread) {
        boolean[] flag = waited.of(thread);
        boolean hasWaited = flag[0];
        flag[0] = false;
        return hasWaited;
    }

    /** It may be for a thread that the test does not wait for in any way that has a hook. */
    public static void sleeping() {
        Hand current = hand;
        if (current != null && !ThreadState.current().isInside()) {
            current.endTick();
            waiting();
        }
    }

    /** The idle threads of pools wait all the time, so another thread's wait counts only once that thread reads. */
    public static void waiting() {
        Hand current = hand;
        ThreadState thread = current == null ? null : ThreadState.current();
        if (thread != null && !thread.isInside()) {
            waited.of(thread)[0] = true;
            Scope scope = thread.ownScope();
            if (scope != null && scope.owner == thread) {
                current.run();
            }
        }
    }

    /** For a socket or a process. Before a boundary the clock goes on lingering, or no read after a query could be reached. */
    public static void waitingOutside() {
        Hand current = hand;
        if (current != null) {
            waited.of(ThreadState.current())[0] = true;
        }
    }

    /** These two are native in most JDKs. */
    @Override
    public void apply(ClassFile file, ProtectionDomain domain) {
        beforeCalls(file, "sleep", "sleeping");
        beforeCalls(file, "wait", "waiting");
    }

    private static void beforeCalls(ClassFile file, String name, String hook) {
        List<String> owners = file.pool.ownersOf(name, "(J)V");
        if (!owners.isEmpty()) {
            file.insertBeforeCalls(owners, name, "(J)V", true, new Code().with(Opcodes.INVOKESTATIC, file.pool.addMethod(JriffleClock.class, hook, "()V")));
        }
    }
}
