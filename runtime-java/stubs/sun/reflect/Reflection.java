package sun.reflect;

public abstract class Reflection {
    public static native Class<?> getCallerClass(int depth);
}
