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
import java.util.Set;
import java.util.StringJoiner;

/** One execution of Surefire's or Failsafe's goal, with the retries that the gate asks for. */
final class TestGoal {
    private final Object mojo;
    private final Parameters parameters;
    private final File session;
    private final Set<File> red;
    /** Null for Surefire, which throws where Failsafe writes this file for its later goal. */
    private final File summary;
    /** The question for the gate. Each attempt adds the folder of its reports. */
    private final List<String> question = new ArrayList<>();

    TestGoal(Object mojo, Parameters parameters, File session, File module, Set<File> red) throws IOException {
        this.mojo = mojo;
        this.parameters = parameters;
        this.session = session;
        this.red = red;
        summary = (File) Reflect.field(mojo, "summaryFile");
        String binary = new String(Bytes.of(new File(session, "jriffle")), StandardCharsets.UTF_8);
        String since = String.valueOf(System.currentTimeMillis());
        question.addAll(Arrays.asList(binary, "__gate-step", session.getPath(), module.getPath(), since));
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
            hasLostTests |= retry(answer.subList(1, answer.size()));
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

    /** Each of {@code tests} is a class, a tab, and a method or nothing. Says whether tests were lost. */
    private boolean retry(List<String> tests) throws IOException {
        StringJoiner patterns = new StringJoiner(",");
        StringJoiner names = new StringJoiner(", ");
        for (String test : tests) {
            String[] parts = test.split("\t");
            // JUnit 4 numbers the cases of a method.
            patterns.add(parts[0].replace('.', '/') + (parts.length > 1 ? "#" + parts[1] + "+" + parts[1] + "[*]" : ""));
            names.add(String.join("#", parts));
        }
        File reports = Files.createTempDirectory(session.toPath(), "retry").toFile();
        File ownSummary = summary == null ? null : new File(reports, "summary");
        question.add(reports.getPath());
        parameters.set("test", patterns.toString());
        // The goal keeps what it has made of its patterns.
        parameters.set("specificTests", null);
        parameters.set("includedAndExcludedTests", null);
        parameters.set("failIfNoSpecifiedTests", false);
        parameters.set("failIfNoTests", false);
        parameters.set("reportsDirectory", reports);
        parameters.set("summaryFile", ownSummary);
        parameters.set("forkCount", "1");
        parameters.set("effectiveForkCount", -1);
        Reflect.call(Reflect.call(mojo, "getLog"), "warn", "jriffle: running again in a new JVM: " + names);
        return hasLostTests(execute(), ownSummary);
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
