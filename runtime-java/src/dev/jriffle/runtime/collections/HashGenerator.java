package dev.jriffle.runtime.collections;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;

/**
 * HotSpot's source of identity hashes: a xorshift generator of four adjacent words in each native thread.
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

    /** Constants, so that the JIT makes each access one instruction. */
    private static final Unsafe MEMORY = Unsafe.getUnsafe();
    /** For a control: each write puts back what was there. */
    private static final boolean IS_DRY = IdentityHashes.isControl;

    private final long nativeThreadField;
    /** Where the words begin in a native thread. */
    private int start;
    /** From that start, oldest word first. */
    private final int[] offsets = new int[WORDS];

    private HashGenerator(long nativeThreadField) {
        this.nativeThreadField = nativeThreadField;
    }

    /** Returns null on a VM that makes its hashes in another way. */
    static HashGenerator find() {
        String vm = System.getProperty("java.vm.name", "");
        if (!vm.contains("HotSpot") && !vm.contains("OpenJDK")) {
            return null;
        }
        HashGenerator generator;
        try {
            generator = new HashGenerator(MEMORY.objectFieldOffset(Thread.class.getDeclaredField("eetop")));
        } catch (NoSuchFieldException e) {
            return null;
        }
        long thread = generator.nativeThread(Thread.currentThread());
        return thread != 0 && generator.locate(thread) && generator.predicts(thread + generator.start) ? generator : null;
    }

    private boolean locate(long thread) {
        int[] drawn = new int[WORDS];
        for (int word = 0; word < WORDS; word++) {
            drawn[word] = draw();
        }
        for (int word = 0; word < WORDS; word++) {
            while (((MEMORY.getInt(thread + offsets[word]) ^ drawn[word]) & COMPARED_BITS) != 0) {
                offsets[word] += Integer.BYTES;
                if (offsets[word] >= SEARCHED_BYTES) {
                    return false;
                }
            }
        }
        start = Math.min(Math.min(offsets[0], offsets[1]), Math.min(offsets[2], offsets[3]));
        for (int word = 0; word < WORDS; word++) {
            offsets[word] -= start;
            if (offsets[word] >= WORDS * Integer.BYTES) {
                return false;
            }
        }
        return true;
    }

    private boolean predicts(long address) {
        for (int i = 0; i < PREDICTIONS; i++) {
            int oldest = MEMORY.getInt(address + offsets[0]);
            int newest = MEMORY.getInt(address + offsets[WORDS - 1]);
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

    /** Where a thread's words are, or 0. Only valid for the platform thread that is running the caller. */
    long address(Thread thread) {
        long nativeThread = nativeThread(thread);
        return nativeThread == 0 ? 0 : nativeThread + start;
    }

    private long nativeThread(Thread thread) {
        return MEMORY.getLong(thread, nativeThreadField);
    }

    void seed(long address, long seed) {
        for (int word = 0; word < WORDS; word++) {
            write(address + offsets[word], word(seed, word));
        }
    }

    /** The seed must be well mixed. Never zero in all four words, where xorshift would stay. */
    static int word(long seed, int word) {
        return (int) (Long.rotateLeft(seed, word * 16) >>> 32) | (word == 1 ? 1 : 0);
    }

    /** Two of the words. They change with each hash that is drawn. */
    @ForceInline
    static long firstHalf(long address) {
        return MEMORY.getLong(address);
    }

    @ForceInline
    static long secondHalf(long address) {
        return MEMORY.getLong(address + Long.BYTES);
    }

    @ForceInline
    static void setHalves(long address, long first, long second) {
        MEMORY.putLong(address, IS_DRY ? firstHalf(address) : first);
        MEMORY.putLong(address + Long.BYTES, IS_DRY ? secondHalf(address) : second);
    }

    /** Has the VM give the object its hash now, from the seed alone. */
    void pin(long address, Object object, long seed) {
        if (!IS_DRY) {
            long first = firstHalf(address);
            long second = secondHalf(address);
            seed(address, seed);
            System.identityHashCode(object);
            setHalves(address, first, second);
        }
    }

    void save(long address, int[] words) {
        for (int word = 0; word < WORDS; word++) {
            words[word] = MEMORY.getInt(address + offsets[word]);
        }
    }

    void restore(long address, int[] words) {
        for (int word = 0; word < WORDS; word++) {
            write(address + offsets[word], words[word]);
        }
    }

    private void write(long address, int value) {
        MEMORY.putInt(address, IS_DRY ? MEMORY.getInt(address) : value);
    }
}
