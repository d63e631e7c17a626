package dev.jriffle.maven;

import dev.jriffle.plugin.JriffleException;
import dev.jriffle.plugin.Options;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** The goal test, under NonDex's name. It varies only unspecified orders, as NonDex does. */
@Mojo(name = "nondex", aggregator = true, threadSafe = true, defaultPhase = LifecyclePhase.VERIFY)
public class NonDexMojo extends TestMojo {
    @Override
    List<String> arguments(Options options) throws JriffleException {
        return super.arguments(options.likeNonDex());
    }
}
