package java.lang;

public abstract class Thread {
    public Object jriffle$state;
    public Object jriffle$orders;

    public Thread(ThreadGroup group, String name) {}

    public static native Thread currentThread();
    public static native void sleep(long millis, int nanos) throws InterruptedException;
    public static native void yield();
    public static native boolean interrupted();
    public static native boolean holdsLock(Object object);
    public native void run();
    public native void start();
    public native void interrupt();
    public native boolean isInterrupted();
    public native long getId();
    public native String getName();
    public native State getState();
    public native StackTraceElement[] getStackTrace();
    public final native ThreadGroup getThreadGroup();
    public final native void setDaemon(boolean on);

    public enum State { RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED }
}
