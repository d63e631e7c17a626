package java.util.concurrent;

import dev.jriffle.runtime.collections.Origins;
import java.lang.ref.WeakReference;

/** Where a ConcurrentHashMap was created. A traverser knows only its table, so the map is looked up by that. */
final class ShuffledMapOrigin extends WeakReference<ConcurrentHashMap<?, ?>> {
    private static ShuffledMapOrigin newest;

    private final Throwable origin;
    private ShuffledMapOrigin older;

    private ShuffledMapOrigin(ConcurrentHashMap<?, ?> map, Throwable origin) {
        super(map);
        this.origin = origin;
    }

    static void add(ConcurrentHashMap<?, ?> map) {
        Throwable origin = Origins.here();
        if (origin == null) {
            return;
        }
        ShuffledMapOrigin added = new ShuffledMapOrigin(map, origin);
        synchronized (ShuffledMapOrigin.class) {
            added.older = newest;
            newest = added;
        }
    }

    /** Null if it is not known. */
    static synchronized Throwable of(Object table) {
        for (ShuffledMapOrigin known = newest; known != null; known = known.older) {
            ConcurrentHashMap<?, ?> map = known.get();
            if (map != null && map.table == table) {
                return known.origin;
            }
        }
        return null;
    }
}
