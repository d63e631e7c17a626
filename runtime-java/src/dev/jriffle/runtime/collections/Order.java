package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Mix;
import java.util.Arrays;

/**
 * An order of a table's slots, packed into a long so that a traversal allocates nothing.
 *
 * <p>A table is cut into blocks of 64 slots. The blocks are visited with an odd stride, and the
 * slots of each block along one row of a table of permutations, with some index bits flipped.
 */
public final class Order {
    public static final int BLOCK = 64;

    private static final int BLOCK_BITS = 6;
    private static final int SEEDED_ROWS = 64;
    private static final int IDENTITY_ROW = SEEDED_ROWS;
    /** The identity again. It marks the orders that leave each chain as it is. */
    private static final int AS_STOCK_ROW = IDENTITY_ROW + 1;
    private static final int ROW_MASK = 127;
    private static final int FLIP_SHIFT = 7;
    private static final int STRIDE_SHIFT = 13;
    private static final int START_SHIFT = 38;

    /** No choice was made: the JDK's own code runs. */
    public static final long STOCK = 0;
    /** Last slot first, and each chain backwards. */
    public static final long REVERSE = (-1L << FLIP_SHIFT) | IDENTITY_ROW;
    /** First slot first, and each chain backwards: the reverse of a table that is walked downwards. */
    static final long FORWARD = (1L << STRIDE_SHIFT) | IDENTITY_ROW;
    /** For a control: our own walk, in the order of the JDK's. */
    public static final long AS_STOCK = FORWARD | AS_STOCK_ROW;

    /** For each block size from 1 to 64, the seeded rows and then the two identities. */
    private static final byte[] ROWS = new byte[(BLOCK_BITS + 1) * (ROW_MASK + 1) * BLOCK];

    private static boolean chainsFollowInsertion;

    private Order() {}

    /** Whether each chain is walked forwards or backwards, and is not sorted by its keys' hashes. */
    static void followInsertion(boolean follows) {
        chainsFollowInsertion = follows;
    }

    /** Fills the rows that {@code order} uses. */
    static void prepare(long seed, long order) {
        prepareRow(seed, (int) order & ROW_MASK);
        prepareRow(seed, IDENTITY_ROW);
    }

    /** Fills the rows of every order. */
    static void prepareAll(long seed) {
        for (int row = 0; row <= IDENTITY_ROW; row++) {
            prepareRow(seed, row);
        }
    }

    private static void prepareRow(long seed, int row) {
        for (int bits = 0; bits <= BLOCK_BITS; bits++) {
            int start = rowStart(bits, row);
            for (int i = 0; i < 1 << bits; i++) {
                int other = row >= IDENTITY_ROW ? i : (int) ((Mix.of(seed, start + i) >>> 1) % (i + 1));
                ROWS[start + i] = ROWS[start + other];
                ROWS[start + other] = (byte) i;
            }
        }
    }

    private static int rowStart(int bits, int row) {
        return (bits * (ROW_MASK + 1) + row) * BLOCK;
    }

    static long seeded(long bits) {
        return (bits & ~IDENTITY_ROW) | (1L << STRIDE_SHIFT);
    }

    public static boolean isReverse(long order) {
        return (order & IDENTITY_ROW) != 0;
    }

    /** The same choice, for a table whose stock iterator starts at the last slot. */
    public static long forDescendingTable(long order) {
        return order == REVERSE ? FORWARD : order == AS_STOCK ? REVERSE | AS_STOCK_ROW : order;
    }

    /** One less than the number of positions that cover {@code slots} slots, a power of two. */
    public static int mask(int slots) {
        return slots <= 1 ? 0 : -1 >>> Integer.numberOfLeadingZeros(slots - 1);
    }

    /** The slot to visit at {@code position}: a bijection on 0..mask. */
    public static int slot(long order, int position, int mask) {
        int inBlock = inRow(row(order, mask) + (position & (BLOCK - 1))) ^ flip(order, mask);
        return blockStart(order, position, mask) | inBlock;
    }

    /** The first slot of the block that {@code position} visits. */
    public static int blockStart(long order, int position, int mask) {
        int block = (int) (order >>> START_SHIFT) + (position >>> BLOCK_BITS) * (int) (order >>> STRIDE_SHIFT);
        return (block << BLOCK_BITS) & mask;
    }

    public static int row(long order, int mask) {
        return rowStart(Integer.bitCount(mask & (BLOCK - 1)), (int) order & ROW_MASK);
    }

    public static int flip(long order, int mask) {
        return (int) (order >>> FLIP_SHIFT) & mask & (BLOCK - 1);
    }

    public static int inRow(int index) {
        return ROWS[index];
    }

    /** Puts the first {@code count} items in the order in which a table of that size is walked. */
    public static void arrange(Object[] items, int count, long order) {
        Object[] stock = Arrays.copyOf(items, count, Object[].class);
        int mask = mask(count);
        for (int position = 0, filled = 0; filled < count; position++) {
            int slot = slot(order, position, mask);
            if (slot < count) {
                items[filled++] = stock[slot];
            }
        }
    }

    /**
     * Where a node goes within its chain; lower ranks come first. In {@code stable} and {@code full}
     * it follows from the key's hash, and only equal hashes are told apart by position.
     */
    public static long chainRank(long order, int hash, int position) {
        return (long) (hash * hashMultiplier(order) >>> 1) << 32 | (position ^ positionFlip(order));
    }

    /** Whether the first node of a chain has a higher {@link #chainRank} than the second, at half the cost. */
    public static boolean swapsPair(long order, int firstHash, int secondHash) {
        int multiplier = hashMultiplier(order);
        int difference = (firstHash * multiplier >>> 1) - (secondHash * multiplier >>> 1);
        return (difference == 0 ? positionFlip(order) & 1 : difference) > 0;
    }

    private static int hashMultiplier(long order) {
        return chainsFollowInsertion ? 0 : ((int) (order >>> 32) | 1) & ~reverseBits(order);
    }

    /** The position that went into {@link #chainRank}. */
    public static int chainPosition(long order, long rank) {
        return (int) rank ^ positionFlip(order);
    }

    private static int positionFlip(long order) {
        if (((int) order & ROW_MASK) == AS_STOCK_ROW) {
            return 0;
        }
        int bits = (int) (order >>> 20);
        // All bits or none, so that adding or removing a key moves no other, as on a real JDK.
        return ((chainsFollowInsertion ? -(bits & 1) : bits) | reverseBits(order)) & Integer.MAX_VALUE;
    }

    /** All ones for a reversal, else zero. */
    private static int reverseBits(long order) {
        return -((int) order & IDENTITY_ROW) >> 31;
    }
}
