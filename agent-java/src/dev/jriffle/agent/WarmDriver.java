package dev.jriffle.agent;

import dev.jriffle.agent.driver.Steps;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.jvm.RuntimeLink;
import dev.jriffle.agent.jvm.Startup;
import dev.jriffle.agent.proof.PatchedClasses;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Failures;
import dev.jriffle.agent.protocol.Session;
import dev.jriffle.agent.rewrite.Edit;
import dev.jriffle.agent.rewrite.Transformer;
import dev.jriffle.agent.run.Running;
import dev.jriffle.agent.state.JdkState;
import dev.jriffle.agent.warm.ExitWork;
import dev.jriffle.agent.warm.FreshLoader;
import dev.jriffle.agent.warm.LibraryCaches;
import dev.jriffle.agent.warm.ProjectClasses;
import dev.jriffle.agent.warm.Remains;
import dev.jriffle.runtime.wire.Plan;
import dev.jriffle.runtime.wire.Stderr;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The main class of a warm JVM. It runs the plan of each file that a line of stdin names, and ends with stdin. */
public final class WarmDriver {
    private final Thread reader = Thread.currentThread();
    private final ProjectClasses project = new ProjectClasses(Session.plan().values("fresh"));
    private final JdkState jdk = new JdkState();
    private final PatchedClasses patched = new PatchedClasses();
    private boolean hasTransformer;

    private WarmDriver() throws IOException {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        BufferedReader plans = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.setIn(new ByteArrayInputStream(new byte[0]));
        RuntimeLink.prepareForPlans();
        WarmDriver driver = new WarmDriver();
        Startup.instrumentation().addTransformer(driver.project);
        Startup.instrumentation().addTransformer(driver.patched);
        Thread.currentThread().setName("jriffle");
        for (String line = plans.readLine(); line != null; line = plans.readLine()) {
            String file = line;
            // A new thread has no thread locals, and under this name it gets the hashes of a new JVM's first.
            new Thread(() -> driver.serve(file), "main").start();
        }
        System.exit(0);
    }

    private void serve(String planFile) {
        try (FreshLoader loader = project.newLoader()) {
            jdk.restore();
            Startup.runsTestsHere();
            Plan.take("@" + planFile);
            Thread.currentThread().setContextClassLoader(loader);
            run(loader);
            // A test may have left it set.
            Thread.interrupted();
            ExitWork.deleteFiles();
            LibraryCaches.clear();
            Events.rested(project.areDoubled() ? "unfit" : Remains.exist(reader, loader) ? "spent" : "fit");
        } catch (Throwable e) {
            Stderr.say(Failures.trace(e instanceof Reflect.Thrown ? e.getCause() : e));
            Events.rested("unfit");
        }
    }

    private void run(ClassLoader loader) throws IOException {
        Steps.setProperties();
        patched.follow();
        List<Edit> edits = Agent.startWatchers();
        // A library is edited only once, so jriffle gives one JVM only plans that ask for the same edits.
        if (!hasTransformer) {
            hasTransformer = true;
            Startup.instrumentation().addTransformer(new Transformer(edits));
        }
        RuntimeLink.startPlan();
        Steps.run(loader);
        RuntimeLink.stopPlan();
        Running.stopWatchers();
    }
}
