package java.lang;

public abstract class Thread {
    public Object jriffle$state;
    public Object jriffle$orders;

    public static native Thread currentThread();
    public static native void sleep(long millis, int nanos) throws InterruptedException;
    public static native void yield();
    public abstract String getName();
    public abstract State getState();
    public final native ThreadGroup getThreadGroup();

    public enum State { RUNNABLE }
}
