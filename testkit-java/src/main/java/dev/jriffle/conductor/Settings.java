package dev.jriffle.conductor;

import static java.util.concurrent.TimeUnit.SECONDS;

/** Set before the threads start. Times are in nanoseconds. */
final class Settings {
    static final long UNSET = -1;

    long timeout = SECONDS.toNanos(10);
    long patience = SECONDS.toNanos(2);
    long quietPeriod = UNSET;
    boolean sleepIsBlocked;
    /** Tests turn this off to take the path of other systems. */
    boolean askKernel = true;
}
