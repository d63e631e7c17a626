package dev.jriffle.agent.gate;

import dev.jriffle.agent.jvm.Reflect;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;

/**
 * The extension through which {@code jriffle gate} sees Maven run tests. A listener cannot take a failure back, so this
 * one runs Surefire's or Failsafe's goal itself, and leaves Maven a goal that has nothing to do.
 */
public final class GateListener implements MojoExecutionListener {
    private final Map<Object, Parameters> silenced = new ConcurrentHashMap<>();
    /** Failsafe's summaries that hold a failure which was not cleared. */
    private final Set<File> red = ConcurrentHashMap.newKeySet();

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) {
        Object mojo = Reflect.call(event, "getMojo");
        String session = System.getenv("JRIFFLE_GATE");
        if (session != null && Reflect.isA(mojo, "org.apache.maven.plugin.failsafe.VerifyMojo")) {
            new Parameters(mojo).set("testFailureIgnore", false);
        }
        if (session == null || !Reflect.isA(mojo, "org.apache.maven.plugin.surefire.AbstractSurefireMojo")) {
            return;
        }
        Parameters parameters = new Parameters(mojo);
        File module = (File) Reflect.call(Reflect.call(event, "getProject"), "getBasedir");
        try {
            if (new TestGoal(mojo, parameters, new File(session), module, red).run()) {
                // Apache's build cache must not keep a module as green that only a retry has made so.
                Properties user = (Properties) Reflect.call(Reflect.call(event, "getSession"), "getUserProperties");
                user.setProperty("maven.build.cache.skipSave", "true");
            }
            parameters.set("skip", true);
            parameters.silence();
        } catch (Reflect.Thrown e) {
            GateListener.<RuntimeException>rethrow(e.getCause());
        } catch (IOException | InterruptedException | ReflectiveOperationException e) {
            throw new IllegalStateException("jriffle gate cannot judge the tests: " + e, e);
        }
        silenced.put(mojo, parameters);
    }

    /** A build cache records the goal's parameters afterwards. */
    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
        Parameters parameters = silenced.remove(Reflect.call(event, "getMojo"));
        if (parameters != null) {
            parameters.restore();
        }
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {
        afterMojoExecutionSuccess(event);
    }

    /** Maven takes the goal's own exception from a listener as it would from the goal. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
