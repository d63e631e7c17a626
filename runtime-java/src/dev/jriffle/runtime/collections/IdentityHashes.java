package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Mix;
import dev.jriffle.runtime.Recorder;
import dev.jriffle.runtime.wire.Stderr;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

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

    /** {@link HashGenerator} makes a constant of it when it is first used. */
    static boolean isControl;

    /** Of the hashes that no hook sees being drawn. While debugging, it is one of the two below. */
    private static long seed;
    private static long chosenSeed;
    private static long othersSeed;
    private static Recorder recorder;
    private static HashGenerator generator;
    private static boolean seedsThreads;
    private static boolean pinsConstants;
    private static boolean hasBooted;
    /** Enum constants that were made before the seed was known. */
    private static Enum<?>[] bootConstants;
    private static int bootConstantCount;

    private IdentityHashes() {}

    static void bootEnded() {
        hasBooted = true;
    }

    static void start(Execution execution, Recorder given) {
        isControl = execution.isControl;
        boolean objects = execution.filter == null || execution.filter.allowsApi(OBJECT_API);
        boolean constants = execution.filter == null || execution.filter.allowsApi(ENUM_API);
        if (!objects && !constants) {
            return;
        }
        recorder = given;
        chosenSeed = Mix.of(execution.seed, "identity hashes");
        othersSeed = recorder == null ? chosenSeed : Mix.of(execution.othersSeed, "other hashes");
        seed = recorder == null || recorder.choosesAnywhere(OBJECT_API) ? chosenSeed : othersSeed;
        generator = HashGenerator.find();
        if (generator == null) {
            Stderr.say("this VM's identity hashes cannot be seeded; those of the main thread are only shifted");
            for (long skipped = (seed >>> 1) % MAX_SKIPPED_HASHES; skipped >= 0 && !execution.isControl; skipped--) {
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

    static void stop() {
        seedsThreads = false;
        pinsConstants = false;
        recorder = null;
    }

    /** What the launcher did to find the main class must not shift the program's hashes. */
    public static void mainClassLoaded() {
        restartCurrentThread(Mix.of(0, "main method"));
    }

    static void restartCurrentThread(long key) {
        if (Choices.isOn()) {
            ThreadOrders thread = ThreadOrders.current();
            thread.restart(key);
            if (seedsThreads) {
                seed(thread);
            }
        }
    }

    static void rekey(ThreadOrders current, long key) {
        current.rekey(key);
        if (seedsThreads) {
            seed(current);
        }
    }

    /** A virtual thread gets its generator from these words when it is first mounted. */
    static void prepareThread(ThreadOrders child) {
        for (int word = 0; word < HashGenerator.WORDS; word++) {
            child.unmountedGenerator[word] = HashGenerator.word(Mix.of(seed, child.state.key()), word);
        }
    }

    public static void seedCurrentThread() {
        if (seedsThreads) {
            ThreadOrders thread = ThreadOrders.current();
            if (thread.generatorAddress == 0) {
                seed(thread);
            }
        }
    }

    private static void seed(ThreadOrders thread) {
        if (locate(thread)) {
            generator.seed(thread.generatorAddress, Mix.of(seed, thread.state.key()));
        }
    }

    /** False for a virtual thread between two carriers, which has no native thread. */
    private static boolean locate(ThreadOrders thread) {
        if (thread.generatorAddress == 0) {
            thread.generatorAddress = generator.address(Thread.currentThread());
        }
        return thread.generatorAddress != 0;
    }

    /** A virtual thread takes its generator along from carrier to carrier. */
    public static void mounted(Thread virtual, Thread carrier) {
        ThreadOrders state = (ThreadOrders) virtual.jriffle$orders;
        if (generator != null && state != null) {
            state.generatorAddress = generator.address(carrier);
            if (seedsThreads) {
                generator.restore(state.generatorAddress, state.unmountedGenerator);
            }
        }
    }

    public static void unmounting(Thread virtual) {
        ThreadOrders state = (ThreadOrders) virtual.jriffle$orders;
        if (generator != null && state != null && state.generatorAddress != 0) {
            generator.save(state.generatorAddress, state.unmountedGenerator);
            state.generatorAddress = 0;
            state.hasTableState = false;
        }
    }

    /**
     * Loading a class or linking a lambda draws hashes once per JVM, on whichever thread gets there
     * first. They come from a stream of their own, so that they shift no later hash of that thread.
     */
    public static void beginDetour() {
        if (seedsThreads) {
            seedCurrentThread();
            ThreadOrders thread = ThreadOrders.current();
            if (thread.detourDepth++ == 0 && thread.generatorAddress != 0) {
                generator.save(thread.generatorAddress, thread.savedGenerator);
                generator.seed(thread.generatorAddress, Mix.of(~seed ^ thread.state.key(), thread.detours++));
            }
        }
    }

    public static void endDetour() {
        if (seedsThreads) {
            ThreadOrders thread = ThreadOrders.current();
            if (thread.detourDepth > 0 && --thread.detourDepth == 0 && thread.generatorAddress != 0) {
                generator.restore(thread.generatorAddress, thread.savedGenerator);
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
        if (drawsNone) {
            return key.hashCode();
        }
        return seedsThreads ? hashInTable(key, false) : hashAsItIs(key, false);
    }

    public static int identityHashInTable(Object key) {
        return seedsThreads ? hashInTable(key, true) : System.identityHashCode(key);
    }

    /** Every lookup of a key of the program's own class comes here, so all that is rare is in other methods. */
    @ForceInline
    private static int hashInTable(Object key, boolean byIdentity) {
        ThreadOrders thread = ThreadOrders.current();
        if ((!thread.hasTableState || thread.detourDepth > 0) && !prepareTableState(thread)) {
            return hashAsItIs(key, byIdentity);
        }
        long address = thread.generatorAddress;
        long first = HashGenerator.firstHalf(address);
        long second = HashGenerator.secondHalf(address);
        HashGenerator.setHalves(address, thread.tableFirstHalf, thread.tableSecondHalf);
        long mark = HashGenerator.firstHalf(address);
        thread.detourDepth = 1;
        try {
            return byIdentity ? System.identityHashCode(key) : key.hashCode();
        } finally {
            thread.detourDepth = 0;
            // A virtual thread may be on another carrier by now.
            address = thread.generatorAddress;
            boolean drew = HashGenerator.firstHalf(address) != mark;
            HashGenerator.setHalves(address, first, second);
            if (drew) {
                countTableHash(thread);
            }
        }
    }

    /** Not inlined: a second copy of each key's {@code hashCode} would make the callers too big to inline. */
    @DontInline
    private static int hashAsItIs(Object key, boolean byIdentity) {
        return byIdentity ? System.identityHashCode(key) : key.hashCode();
    }

    /** False if the hash is to come from the generator as it is. */
    @DontInline
    private static boolean prepareTableState(ThreadOrders thread) {
        seedCurrentThread();
        long address = thread.generatorAddress;
        if (thread.detourDepth > 0 || address == 0) {
            return false;
        }
        boolean isChosen = recorder == null || recorder.wouldChoose(OBJECT_API);
        long first = HashGenerator.firstHalf(address);
        long second = HashGenerator.secondHalf(address);
        generator.seed(address, Mix.of(thread.state.key() - (isChosen ? chosenSeed : othersSeed), thread.tableHashes));
        thread.tableFirstHalf = HashGenerator.firstHalf(address);
        thread.tableSecondHalf = HashGenerator.secondHalf(address);
        HashGenerator.setHalves(address, first, second);
        // A recorder may answer otherwise at the next call.
        thread.hasTableState = recorder == null;
        return true;
    }

    @DontInline
    private static void countTableHash(ThreadOrders thread) {
        thread.tableHashes++;
        thread.hasTableState = false;
        if (recorder != null) {
            recorder.chooses(OBJECT_API, null);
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
        } else if (!hasBooted && bootConstantCount < MAX_BOOT_CONSTANTS) {
            if (bootConstants == null) {
                bootConstants = new Enum<?>[MAX_BOOT_CONSTANTS];
            }
            bootConstants[bootConstantCount++] = constant;
        }
    }

    private static long seedOfOwnConstant() {
        return recorder.chooses(ENUM_API, null) ? chosenSeed : othersSeed;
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
        // The agent's loader stands in for the JDK's in a warm JVM.
        boolean builtIn = loaderName.startsWith("jdk.internal.loader.") || loaderName.startsWith("sun.misc.Launcher$")
                || loaderName.startsWith("dev.jriffle.agent.");
        return builtIn ? byName : Mix.of(byName, System.identityHashCode(loader));
    }

    private static void pin(Object object, long key) {
        seedCurrentThread();
        ThreadOrders thread = ThreadOrders.current();
        if (locate(thread)) {
            generator.pin(thread.generatorAddress, object, key);
        }
    }
}
