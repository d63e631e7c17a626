package java.lang;

public abstract class StackWalker {
    public static native StackWalker getInstance(Option option);
    public abstract Class<?> getCallerClass();

    public enum Option { RETAIN_CLASS_REFERENCE }
}
