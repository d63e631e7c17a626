import org.apache.commons.lang3.RandomUtils;

/** The read that decides is inside commons-lang3. */
public final class Coupon {
    private Coupon() {}

    public static void main(String[] args) {
        System.out.println(RandomUtils.nextBoolean() ? "10% off" : "full price");
    }
}
