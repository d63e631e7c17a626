package dev.jriffle.agent.gate;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.Reflect;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** One execution of Surefire's or Failsafe's goal, with the retries that the gate asks for. */
final class TestGoal {
    private final Object mojo;
    private final Parameters parameters;
    private final File session;
    private final Set<File> red;
    /** Null for Surefire, which throws where Failsafe writes this file for its later goal. */
    private final File summary;
    /** The goal's parameter of that name, to which an old Surefire adds the classes that it has found. */
    private final Properties properties = new Properties();
    /** The question for the gate. Each attempt adds the folder of its reports. */
    private final List<String> question = new ArrayList<>();

    TestGoal(Object mojo, Parameters parameters, File session, File module, Set<File> red) throws IOException {
        this.mojo = mojo;
        this.parameters = parameters;
        this.session = session;
        this.red = red;
        summary = (File) Reflect.field(mojo, "summaryFile");
        Map<?, ?> configured = (Map<?, ?>) Reflect.field(mojo, "properties");
        if (configured != null) {
            configured.forEach((name, value) -> properties.compute(name, (key, none) -> value));
        }
        String binary = new String(Bytes.of(new File(session, "jriffle")), StandardCharsets.UTF_8);
        String since = String.valueOf(System.currentTimeMillis());
        question.addAll(Arrays.asList(binary, "__gate-step", session.getPath(), module.getPath(), since, "true"));
    }

    /** Says whether a failure was cleared. Throws what the goal has thrown if one was not. */
    boolean run() throws IOException, InterruptedException {
        parameters.set("testFailureIgnore", false);
        parameters.set("skipAfterFailureCount", 0);
        parameters.set("disableXmlReport", false);
        question.add(Reflect.field(mojo, "reportsDirectory").toString());
        Reflect.Thrown failure = execute();
        boolean hasLostTests = hasLostTests(failure, summary);
        List<String> answer = ask();
        while (answer.get(0).equals("retry")) {
            retry(answer.subList(1, answer.size()));
            answer = ask();
        }
        boolean isCleared = answer.get(0).equals("cleared") && !hasLostTests;
        if (failure != null && !isCleared) {
            throw failure;
        }
        if (summary != null && isCleared && !red.contains(summary)) {
            String text = text(summary).replaceAll("<(errors|failures)>\\d+<", "<$1>0<").replaceFirst(" result=\"\\d+\"", "");
            Files.write(summary.toPath(), text.getBytes(StandardCharsets.UTF_8));
        } else if (summary != null && !isCleared && !answer.get(0).equals("passed")) {
            red.add(summary);
        }
        return isCleared;
    }

    /** Null if the goal has passed. */
    private Reflect.Thrown execute() {
        try {
            Reflect.call(mojo, "execute");
            return null;
        } catch (Reflect.Thrown e) {
            return e;
        }
    }

    /** A JVM that crashed or ran out of time has left no report of the tests that it did not reach. */
    private static boolean hasLostTests(Reflect.Thrown failure, File summary) throws IOException {
        if (failure != null) {
            Throwable thrown = failure.getCause();
            return thrown.getCause() != null || !Reflect.isA(thrown, "org.apache.maven.plugin.MojoFailureException")
                    || String.valueOf(thrown.getMessage()).contains("timeout");
        }
        return summary != null && summary.isFile() && text(summary).matches("(?s).*(timeout=\"true\"|<failureMessage[^>/]*>\\s*[^<\\s]).*");
    }

    /** Each of {@code tests} is a class, a tab, and a method or nothing. */
    private void retry(List<String> tests) throws IOException {
        String names = String.join(", ", tests).replaceAll("\t(?=, |$)", "").replace('\t', '#');
        Reflect.call(Reflect.call(mojo, "getLog"), "warn", "jriffle: running again in a new JVM: " + names);
        File reports = Files.createTempDirectory(session.toPath(), "retry").toFile();
        question.add(reports.getPath());
        // Before 2.19, a pattern names one method at most.
        boolean takesLists = parameters.has("includedExcludedTests");
        List<String> patterns = new ArrayList<>();
        for (String test : tests) {
            String[] parts = test.split("\t");
            // JUnit 4 numbers the cases of a method.
            String methods = parts.length == 1 ? "" : "#" + parts[1] + (takesLists ? "+" + parts[1] + "[*]" : "");
            patterns.add(parts[0].replace('.', '/') + methods);
        }
        int launches = 0;
        for (String pattern : takesLists ? Arrays.asList(String.join(",", patterns)) : patterns) {
            // The gate passes a hidden folder over, so a JVM that has lost tests clears none.
            File hidden = new File(reports, "." + ++launches);
            if (runsWhole(pattern, hidden) && hidden.exists()) {
                Files.move(hidden.toPath(), new File(reports, String.valueOf(launches)).toPath());
            }
        }
    }

    private boolean runsWhole(String pattern, File reports) throws IOException {
        File ownSummary = summary == null ? null : new File(reports, "summary");
        parameters.set("test", pattern);
        // The goal keeps what it has made of its patterns.
        parameters.set("specificTests", null);
        parameters.set("includedExcludedTests", null);
        parameters.set("properties", properties.clone());
        parameters.set("failIfNoSpecifiedTests", false);
        parameters.set("failIfNoTests", false);
        parameters.set("reportsDirectory", reports);
        parameters.set("summaryFile", ownSummary);
        parameters.set("forkCount", "1");
        parameters.set("effectiveForkCount", -1);
        return !hasLostTests(execute(), ownSummary);
    }

    private List<String> ask() throws IOException, InterruptedException {
        Process gate = new ProcessBuilder(question).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        List<String> answer = Bytes.lines(Bytes.of(gate.getInputStream()));
        if (gate.waitFor() != 0) {
            throw new IOException("its step has ended with " + gate.exitValue());
        }
        return answer;
    }

    private static String text(File file) throws IOException {
        return new String(Bytes.of(file), StandardCharsets.UTF_8);
    }
}
