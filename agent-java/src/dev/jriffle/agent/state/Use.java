package dev.jriffle.agent.state;

import dev.jriffle.runtime.wire.Settings;

/** One test's or class's use of one piece of state. */
interface Use {
    /** Logs it, and puts the state back if that is wanted. */
    void end(Settings settings, String scope);
}
