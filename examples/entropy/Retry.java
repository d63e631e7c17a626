/** Its clock differs in every run and its result never does, so nothing is flagged. */
public final class Retry {
    private Retry() {}

    public static void main(String[] args) throws InterruptedException {
        long deadline = System.nanoTime() + 60_000_000_000L;
        int attempts = 0;
        while (++attempts < 3 && System.nanoTime() < deadline) {
            Thread.sleep(1);
        }
        System.out.println("connected after " + attempts + " attempts");
    }
}
