package dev.jriffle.reduce;

/** What a test says about one list. */
public enum Outcome {
    /** The failure is gone. */
    PASS,
    /** The same failure is still there. */
    FAIL,
    /** The test cannot tell: the list is invalid, or fails in another way. */
    UNRESOLVED
}
