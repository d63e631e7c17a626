package dev.jriffle.runtime;

/**
 * HotSpot's source of identity hashes: a xorshift generator of four words in each native thread.
 *
 * <p>Nothing is written until the words found in memory have predicted further hashes.
 */
final class HashGenerator {
    static final int WORDS = 4;

    /** The words lie near the start of the native thread, which is larger than this. */
    private static final int SEARCHED_BYTES = 1280;
    /** A 32-bit VM keeps 25 bits of each hash; a 64-bit one keeps 31. */
    private static final int COMPARED_BITS = (1 << 25) - 1;
    private static final int PREDICTIONS = 8;

    private final Memory memory;
    private final long nativeThreadField;
    /** Oldest word first. */
    private final int[] offsets = new int[WORDS];
    /** For a control: each write puts back what was there. */
    private final boolean isDry;

    private HashGenerator(Memory memory, long nativeThreadField, boolean isDry) {
        this.isDry = isDry;
        this.memory = memory;
        this.nativeThreadField = nativeThreadField;
    }

    /** Returns null on a VM that makes its hashes in another way. */
    static HashGenerator find(Memory memory, boolean isDry) {
        String vm = System.getProperty("java.vm.name", "");
        if (!vm.contains("HotSpot") && !vm.contains("OpenJDK")) {
            return null;
        }
        HashGenerator generator;
        try {
            generator = new HashGenerator(memory, memory.offsetOf(Thread.class.getDeclaredField("eetop")), isDry);
        } catch (NoSuchFieldException e) {
            return null;
        }
        long thread = generator.nativeThread(Thread.currentThread());
        return thread != 0 && generator.locate(thread) && generator.predicts(thread) ? generator : null;
    }

    private boolean locate(long thread) {
        int[] drawn = new int[WORDS];
        for (int word = 0; word < WORDS; word++) {
            drawn[word] = draw();
        }
        for (int word = 0; word < WORDS; word++) {
            while (((memory.read(thread + offsets[word]) ^ drawn[word]) & COMPARED_BITS) != 0) {
                offsets[word] += Integer.BYTES;
                if (offsets[word] >= SEARCHED_BYTES) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean predicts(long thread) {
        for (int i = 0; i < PREDICTIONS; i++) {
            int oldest = memory.read(thread + offsets[0]);
            int newest = memory.read(thread + offsets[WORDS - 1]);
            oldest ^= oldest << 11;
            int expected = newest ^ (newest >>> 19) ^ oldest ^ (oldest >>> 8);
            if (((draw() ^ expected) & COMPARED_BITS) != 0) {
                return false;
            }
        }
        return true;
    }

    static int draw() {
        return System.identityHashCode(new Object());
    }

    /** Only valid for the platform thread that is running the caller. */
    long nativeThread(Thread thread) {
        return memory.longField(thread, nativeThreadField);
    }

    void seed(long thread, long seed) {
        for (int word = 0; word < WORDS; word++) {
            write(thread + offsets[word], word(seed, word));
        }
    }

    /** The seed must be well mixed. Never zero in all four words, where xorshift would stay. */
    static int word(long seed, int word) {
        return (int) (Long.rotateLeft(seed, word * 16) >>> 32) | (word == 1 ? 1 : 0);
    }

    /** It changes with each hash that is drawn. */
    int mark(long thread) {
        return memory.read(thread + offsets[0]);
    }

    /** Has the VM give the object its hash now, from the seed alone. */
    void pin(long thread, Object object, long seed) {
        if (!isDry) {
            int[] words = new int[WORDS];
            save(thread, words);
            seed(thread, seed);
            System.identityHashCode(object);
            restore(thread, words);
        }
    }

    void save(long thread, int[] words) {
        for (int word = 0; word < WORDS; word++) {
            words[word] = memory.read(thread + offsets[word]);
        }
    }

    void restore(long thread, int[] words) {
        for (int word = 0; word < WORDS; word++) {
            write(thread + offsets[word], words[word]);
        }
    }

    private void write(long address, int value) {
        memory.write(address, isDry ? memory.read(address) : value);
    }
}
