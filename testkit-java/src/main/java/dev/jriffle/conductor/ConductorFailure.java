package dev.jriffle.conductor;

/** Why a conducted test failed. The message ends with a timeline of the threads by beat. */
public final class ConductorFailure extends AssertionError {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        /** A thread threw the cause. Those that threw later are suppressed. */
        THREAD,
        DEADLOCK,
        TIMEOUT,
        /** The caller of {@code waitTillFinished} was interrupted. */
        INTERRUPTED
    }

    private final Kind kind;

    ConductorFailure(Kind kind, String message, Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
