package dev.jriffle.conductor;

/** A thread of the script. It is a daemon, so that one which ignores interrupts cannot keep the JVM alive. */
final class ConductedThread extends Thread {
    final Conductor conductor;
    /** The kernel's number for this thread, or null. */
    volatile String task;

    private final RunState state;
    private final ThreadFamily family;
    private final Body body;

    ConductedThread(Conductor conductor, RunState state, ThreadFamily family, String name, Body body) {
        super(family, name);
        this.conductor = conductor;
        this.state = state;
        this.family = family;
        this.body = body;
        setDaemon(true);
    }

    @Override
    public void start() {
        throw new IllegalStateException("thread \"" + getName() + "\" is started by its conductor, in waitTillFinished");
    }

    void launch() {
        super.start();
    }

    @Override
    public void run() {
        try {
            task = Kernel.currentTask();
            family.watchForChildren();
            state.await(0);
            body.run();
        } catch (Throwable thrown) {
            state.fail(this, thrown);
        } finally {
            state.finish(this);
        }
    }
}
