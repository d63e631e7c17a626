package java.lang;

import dev.jriffle.runtime.collections.Callers;

/**
 * From JDK 9 on, {@code StackWalker.getCallerClass} is the one walk that resolves no methods, and it
 * stops at the second frame. For a walker of our own, these hooks let it go on past the JDK's frames.
 */
final class JriffleCallers extends Callers {
    /** Enough for most calls. Each further batch is another call into the VM, and each spare frame is decoded in vain. */
    private static final int BATCH_SIZE = 13;

    private static StackWalker walker;

    private JriffleCallers() {}

    static void boot() {
        install(new JriffleCallers());
    }

    @Override
    protected void prepare() {
        walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        firstOutsideJdk();
    }

    @Override
    protected String firstOutsideJdk() {
        try {
            return nameOf(walker.getCallerClass());
        } catch (UnsupportedOperationException e) {
            // Up to JDK 21, the VM refuses a batch that starts with a caller-sensitive method.
            return null;
        }
    }

    static int batchSize(int stock, StackStreamFactory.CallerClassFinder finder) {
        return finder.walker == walker ? BATCH_SIZE : stock;
    }

    static Integer consumeFrames(StackStreamFactory.CallerClassFinder finder) {
        if (finder.walker != walker) {
            return null;
        }
        Class<?> type = finder.nextFrame();
        while (type != null && isPassedOver(type)) {
            type = finder.nextFrame();
        }
        finder.caller = type;
        return 0;
    }
}
