package java.lang;

abstract class StackStreamFactory {
    abstract static class CallerClassFinder {
        StackWalker walker;
        Class<?> caller;

        abstract Class<?> nextFrame();
    }
}
