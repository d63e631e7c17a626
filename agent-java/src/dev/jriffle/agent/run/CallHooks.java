package dev.jriffle.agent.run;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.RuntimeLink;
import dev.jriffle.agent.protocol.Events;
import java.lang.reflect.Method;

/** The hook of specs/frameworks/calls.toml. */
public final class CallHooks {
    private CallHooks() {}

    /** @param method a Method, or JUnit 4's FrameworkMethod */
    public static void calling(Object method) {
        try {
            if (RuntimeLink.EXISTS) {
                RuntimeLink.calling(method instanceof Method ? ((Method) method).getName() : Reflect.text(method, "getName"));
            }
        } catch (Throwable e) {
            Events.hookFailed(e);
        }
        Hollow.calling();
    }
}
