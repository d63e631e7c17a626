package dev.jriffle.agent.protocol;

import dev.jriffle.runtime.wire.Plan;

/** A value that is made anew when a warm JVM takes its next plan. */
public abstract class PerPlan<T> {
    private Plan plan;
    private T value;

    protected abstract T create();

    public final synchronized T get() {
        if (plan != Plan.ofJvm()) {
            value = create();
            plan = Plan.ofJvm();
        }
        return value;
    }
}
