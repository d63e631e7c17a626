import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Makes many IDs, 20 unless the argument says otherwise, and is steered by the third. */
public final class ThirdUuid {
    private ThirdUuid() {}

    public static void main(String[] args) {
        List<UUID> ids = new ArrayList<>();
        while (ids.size() < (args.length > 0 ? Integer.parseInt(args[0]) : 20)) {
            ids.add(UUID.randomUUID());
        }
        if (ids.get(2).hashCode() % 2 == 0) {
            throw new IllegalStateException("shard 0 is not configured");
        }
        System.out.println("stored");
    }
}
