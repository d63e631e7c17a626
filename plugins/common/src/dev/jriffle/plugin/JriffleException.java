package dev.jriffle.plugin;

/** A job that could not be done. The message is for the user, and says what to do next. */
public final class JriffleException extends Exception {
    private static final long serialVersionUID = 1L;

    public JriffleException(String message) {
        super(message);
    }

    public JriffleException(String message, Throwable cause) {
        super(message, cause);
    }
}
