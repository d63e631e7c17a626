package dev.jriffle.runtime;

/**
 * Makes identity hashes follow the seed, by seeding the VM's generator on each thread.
 *
 * <p>Like {@link Choices}, it is inert until started and must have no static initializer.
 */
public final class IdentityHashes {
    static final String OBJECT_API = "Object.hashCode";
    static final String ENUM_API = "Enum.hashCode";

    private static final int MAX_BOOT_CONSTANTS = 512;
    private static final int MAX_SKIPPED_HASHES = 4096;

    /** Of the hashes that no hook sees being drawn. While debugging, it is one of the two below. */
    private static long seed;
    private static long chosenSeed;
    private static long othersSeed;
    private static Recorder recorder;
    private static HashGenerator generator;
    private static boolean seedsThreads;
    private static boolean pinsConstants;
    /** Enum constants that were made before the seed was known. */
    private static Enum<?>[] bootConstants;
    private static int bootConstantCount;

    private IdentityHashes() {}

    static void start(Settings settings, Memory memory) {
        boolean objects = settings.filter == null || settings.filter.allowsApi(OBJECT_API);
        boolean constants = settings.filter == null || settings.filter.allowsApi(ENUM_API);
        if (!objects && !constants) {
            return;
        }
        recorder = settings.recorder;
        chosenSeed = Mix.of(settings.seed, "identity hashes");
        othersSeed = recorder == null ? chosenSeed : Mix.of(recorder.othersSeed, "other hashes");
        seed = recorder == null || recorder.choosesAnywhere(OBJECT_API) ? chosenSeed : othersSeed;
        generator = HashGenerator.find(memory, settings.isControl);
        if (generator == null) {
            Boot.say("this VM's identity hashes cannot be seeded; those of the main thread are only shifted");
            for (long skipped = (seed >>> 1) % MAX_SKIPPED_HASHES; skipped >= 0 && !settings.isControl; skipped--) {
                HashGenerator.draw();
            }
            return;
        }
        seedsThreads = objects;
        pinsConstants = constants;
        seedCurrentThread();
        for (int i = 0; constants && i < bootConstantCount; i++) {
            pinConstant(bootConstants[i], seed);
        }
    }

    /** What the launcher did to find the main class must not shift the program's hashes. */
    public static void mainClassLoaded() {
        restartCurrentThread(Mix.of(0, "main method"));
    }

    static void restartCurrentThread(long key) {
        if (Choices.isOn()) {
            ThreadState thread = ThreadState.current();
            thread.restart(key);
            if (seedsThreads) {
                seed(thread);
            }
        }
    }

    static void rekey(ThreadState current, long key) {
        current.rekey(key);
        if (seedsThreads) {
            seed(current);
        }
    }

    /** Runs on the parent. */
    public static void threadStarting(Thread child) {
        if (Choices.isOn() && child.jriffle$state == null) {
            ThreadState state = ThreadState.current().newChild(child);
            for (int word = 0; word < HashGenerator.WORDS; word++) {
                state.unmountedGenerator[word] = HashGenerator.word(Mix.of(seed, state.key), word);
            }
            child.jriffle$state = state;
        }
    }

    public static void seedCurrentThread() {
        if (seedsThreads) {
            ThreadState thread = ThreadState.current();
            if (thread.nativeThread == 0) {
                seed(thread);
            }
        }
    }

    private static void seed(ThreadState thread) {
        if (locate(thread)) {
            generator.seed(thread.nativeThread, Mix.of(seed, thread.key));
        }
    }

    /** False for a virtual thread between two carriers, which has no native thread. */
    private static boolean locate(ThreadState thread) {
        if (thread.nativeThread == 0) {
            thread.nativeThread = generator.nativeThread(Thread.currentThread());
        }
        return thread.nativeThread != 0;
    }

    /** A virtual thread takes its generator along from carrier to carrier. */
    public static void mounted(Thread virtual, Thread carrier) {
        ThreadState state = (ThreadState) virtual.jriffle$state;
        if (generator != null && state != null) {
            state.nativeThread = generator.nativeThread(carrier);
            if (seedsThreads) {
                generator.restore(state.nativeThread, state.unmountedGenerator);
            }
        }
    }

    public static void unmounting(Thread virtual) {
        ThreadState state = (ThreadState) virtual.jriffle$state;
        if (generator != null && state != null && state.nativeThread != 0) {
            generator.save(state.nativeThread, state.unmountedGenerator);
            state.nativeThread = 0;
        }
    }

    /**
     * Loading a class or linking a lambda draws hashes once per JVM, on whichever thread gets there
     * first. They come from a stream of their own, so that they shift no later hash of that thread.
     */
    public static void beginDetour() {
        if (seedsThreads) {
            seedCurrentThread();
            ThreadState thread = ThreadState.current();
            if (thread.detourDepth++ == 0 && thread.nativeThread != 0) {
                generator.save(thread.nativeThread, thread.savedGenerator);
                generator.seed(thread.nativeThread, Mix.of(~seed ^ thread.key, thread.detours++));
            }
        }
    }

    public static void endDetour() {
        if (seedsThreads) {
            ThreadState thread = ThreadState.current();
            if (thread.detourDepth > 0 && --thread.detourDepth == 0 && thread.nativeThread != 0) {
                generator.restore(thread.nativeThread, thread.savedGenerator);
            }
        }
    }

    /**
     * Stands in for {@code key.hashCode()} in the hash tables. From JDK 9 on, the first use of each JDK
     * class draws a hash too; the hashes that decide a table's order are counted apart from those.
     */
    public static int hashCodeInTable(Object key) {
        if (key instanceof String) {
            return ((String) key).hashCode();
        }
        boolean drawsNone = key instanceof Integer || key instanceof Long || key instanceof Enum<?> || key instanceof Class<?>;
        return drawsNone || !seedsThreads ? key.hashCode() : hashInTable(key, false);
    }

    public static int identityHashInTable(Object key) {
        return seedsThreads ? hashInTable(key, true) : System.identityHashCode(key);
    }

    private static int hashInTable(Object key, boolean byIdentity) {
        seedCurrentThread();
        ThreadState thread = ThreadState.current();
        if (thread.detourDepth > 0 || thread.nativeThread == 0) {
            return byIdentity ? System.identityHashCode(key) : key.hashCode();
        }
        boolean isChosen = recorder == null || recorder.wouldChoose(OBJECT_API, thread);
        long stream = Mix.of(thread.key - (isChosen ? chosenSeed : othersSeed), thread.tableHashes);
        generator.save(thread.nativeThread, thread.savedGenerator);
        generator.seed(thread.nativeThread, stream);
        int mark = generator.mark(thread.nativeThread);
        thread.detourDepth++;
        try {
            return byIdentity ? System.identityHashCode(key) : key.hashCode();
        } finally {
            thread.detourDepth--;
            boolean drew = generator.mark(thread.nativeThread) != mark;
            generator.restore(thread.nativeThread, thread.savedGenerator);
            if (drew) {
                thread.tableHashes++;
                if (recorder != null) {
                    recorder.chooses(OBJECT_API, null, Order.STOCK, thread);
                }
            }
        }
    }

    public static void classDefined(Class<?> type, ClassLoader loader) {
        if (seedsThreads) {
            pin(type, key(seed, type, loader));
        }
    }

    public static void constantCreated(Enum<?> constant) {
        if (pinsConstants) {
            pinConstant(constant, recorder == null || constant.getClass().getClassLoader() == null ? seed : seedOfOwnConstant());
        } else if (!Boot.isDone() && bootConstantCount < MAX_BOOT_CONSTANTS) {
            if (bootConstants == null) {
                bootConstants = new Enum<?>[MAX_BOOT_CONSTANTS];
            }
            bootConstants[bootConstantCount++] = constant;
        }
    }

    private static long seedOfOwnConstant() {
        return recorder.chooses(ENUM_API, null, Order.STOCK, ThreadState.current()) ? chosenSeed : othersSeed;
    }

    private static void pinConstant(Enum<?> constant, long seed) {
        Class<?> type = constant.getClass();
        pin(constant, Mix.of(key(seed, type, type.getClassLoader()), constant.name()));
    }

    /** Classes of one name in two loaders get two hashes, as they do on a stock JDK. */
    private static long key(long seed, Class<?> type, ClassLoader loader) {
        long byName = Mix.of(seed, type.getName());
        if (loader == null) {
            return byName;
        }
        String loaderName = loader.getClass().getName();
        boolean builtIn = loaderName.startsWith("jdk.internal.loader.") || loaderName.startsWith("sun.misc.Launcher$");
        return builtIn ? byName : Mix.of(byName, System.identityHashCode(loader));
    }

    private static void pin(Object object, long key) {
        seedCurrentThread();
        ThreadState thread = ThreadState.current();
        if (locate(thread)) {
            generator.pin(thread.nativeThread, object, key);
        }
    }
}
