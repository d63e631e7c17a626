package dev.jriffle.maven;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** The goal test, under NonDex's name. */
@Mojo(name = "nondex", aggregator = true, threadSafe = true, defaultPhase = LifecyclePhase.VERIFY)
public class NonDexMojo extends TestMojo {}
