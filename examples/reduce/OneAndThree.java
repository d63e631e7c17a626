import dev.jriffle.reduce.DeltaDebug;
import dev.jriffle.reduce.Outcome;
import java.util.Arrays;
import java.util.List;

/** Shrinks [1, 2, 3, 4] against a test that fails whenever 1 and 3 are both there. */
public class OneAndThree {
    public static void main(String[] args) {
        List<Integer> smallest = DeltaDebug.ddmin(Arrays.asList(1, 2, 3, 4), list -> {
            Outcome outcome = list.contains(1) && list.contains(3) ? Outcome.FAIL : Outcome.PASS;
            System.out.println(list + " " + outcome);
            return outcome;
        });
        System.out.println("smallest: " + smallest);
    }
}
