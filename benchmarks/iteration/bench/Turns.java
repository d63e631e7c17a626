package bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Compares a JVM that has the given flags with a stock one. They take turns of a few milliseconds,
 * so that other work on the machine slows both alike.
 */
public final class Turns implements AutoCloseable {
    private static final int PAIRS_OF_JVMS = 3;
    private static final int WARM_UP_TURNS = 50;
    private static final int TURNS = 40;

    private final Process jvm;
    private final BufferedReader times;

    private Turns(Batches.Work work, String... flags) throws IOException {
        List<String> command = new ArrayList<>(Arrays.asList(flags));
        command.add(0, Paths.get(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(Arrays.asList("-Xbatch", "-Xmn16m", "-XX:-UsePerfData", "-cp", System.getProperty("java.class.path")));
        command.addAll(Arrays.asList(Batches.class.getName(), work.name()));
        jvm = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        times = new BufferedReader(new InputStreamReader(jvm.getInputStream(), StandardCharsets.UTF_8));
    }

    public static void main(String[] flags) throws IOException {
        for (Batches.Work work : Batches.Work.values()) {
            double[] ratios = new double[PAIRS_OF_JVMS * TURNS];
            for (int pair = 0; pair < PAIRS_OF_JVMS; pair++) {
                try (Turns stock = new Turns(work); Turns other = new Turns(work, flags)) {
                    for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
                        ratios[pair * TURNS + Math.max(turn, 0)] = other.take() / stock.take();
                    }
                }
            }
            Arrays.sort(ratios);
            System.out.printf("  %s %.2fx", work, ratios[ratios.length / 2]);
        }
        System.out.println();
    }

    private double take() throws IOException {
        jvm.getOutputStream().write('\n');
        jvm.getOutputStream().flush();
        String time = times.readLine();
        if (time == null) {
            throw new IOException("a measured JVM has stopped");
        }
        return Double.parseDouble(time);
    }

    @Override
    public void close() throws IOException {
        jvm.getOutputStream().close();
    }
}
