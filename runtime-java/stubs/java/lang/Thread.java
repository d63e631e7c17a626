package java.lang;

public abstract class Thread {
    public Object jriffle$state;

    public static native Thread currentThread();
    public abstract String getName();
}
