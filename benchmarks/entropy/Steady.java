import java.lang.management.ManagementFactory;

/** Makes 20,000 reads, with as many steps of work between them as the argument says. Prints its time on stderr, from a clock that is not recorded. */
public final class Steady {
    private Steady() {}

    public static void main(String[] args) {
        int steps = Integer.parseInt(args[0]);
        long sum = 0;
        long start = ManagementFactory.getRuntimeMXBean().getUptime();
        for (int read = 0; read < 20_000; read++) {
            for (int step = 0; step < steps; step++) {
                sum = sum * 31 + (sum >>> 7) + step;
            }
            sum += System.nanoTime() & 1;
        }
        System.out.println(sum);
        System.err.println("seconds " + (ManagementFactory.getRuntimeMXBean().getUptime() - start) / 1e3);
    }
}
