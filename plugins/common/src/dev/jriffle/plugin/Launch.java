package dev.jriffle.plugin;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One run of the binary, which does not outlive the build. */
public final class Launch {
    /** Time for the binary to end its process trees and save its results. */
    private static final int GRACE_SECONDS = 10;

    private final ProcessBuilder builder;

    public Launch(File binary, List<String> arguments, File folder) {
        List<String> command = new ArrayList<>(arguments);
        command.add(0, binary.getPath());
        builder = new ProcessBuilder(command).directory(folder);
    }

    /** The binary's environment, to edit before {@link #run}. */
    public Map<String, String> environment() {
        return builder.environment();
    }

    /**
     * Passes on each line of stdout and stderr, from other threads.
     *
     * @return whether there were findings
     * @throws JriffleException if the job could not be done, or this thread was interrupted
     */
    public boolean run(Consumer<String> results, Consumer<String> progress) throws JriffleException {
        Process process;
        try {
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new JriffleException("cannot start jriffle: " + e.getMessage() + ". The property " + Binary.PROPERTY
                    + " names another binary.", e);
        }
        Thread hook = new Thread(() -> end(process), "jriffle shutdown");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            Thread out = pump(process.getInputStream(), results);
            Thread err = pump(process.getErrorStream(), progress);
            int code = process.waitFor();
            out.join();
            err.join();
            if (code != 0 && code != 1) {
                throw new JriffleException("jriffle could not do the job (exit " + code + "); its message is above");
            }
            return code == 1;
        } catch (InterruptedException e) {
            end(process);
            Thread.currentThread().interrupt();
            throw new JriffleException("jriffle was interrupted", e);
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException shuttingDown) {
                // The hook is already running.
            }
        }
    }

    private static void end(Process process) {
        process.destroy();
        try {
            if (!process.waitFor(GRACE_SECONDS, TimeUnit.SECONDS)) {
                process.destroyForcibly();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Thread pump(InputStream stream, Consumer<String> sink) {
        Thread thread = new Thread(() -> {
            try (BufferedReader lines = new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8))) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    // Maven's console writes a line and its end apart, so two threads would mix theirs.
                    synchronized (this) {
                        sink.accept(line);
                    }
                }
            } catch (IOException closed) {
                // Ending the process closes its streams.
            }
        }, "jriffle output");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
