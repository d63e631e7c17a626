package java.lang;

public class Runtime {
    Runtime() {}

    public static native Runtime getRuntime();
    public native int availableProcessors();
    public native void halt(int status);
}
