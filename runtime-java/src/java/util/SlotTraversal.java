package java.util;

import dev.jriffle.runtime.collections.Order;

/** Walks a flat array in which null marks a free slot. A slot is one element, or a key and its value. */
abstract class SlotTraversal extends Traversal {
    private final long order;
    private final int width;
    private int count;
    private int position;
    private int upcoming = -1;

    Object[] slots;
    /** The index in {@code slots} of the element that was returned last. */
    int current = -1;

    SlotTraversal(int view, long order, int width) {
        super(view);
        this.order = order;
        this.width = width;
    }

    final void begin(Object[] array, int slotCount) {
        slots = array;
        count = slotCount;
    }

    @Override
    public final boolean hasNext() {
        int mask = Order.mask(count);
        while (upcoming < 0 && position <= mask) {
            int slot = Order.slot(order, position++, mask);
            if (slot < count && slots[slot * width] != null) {
                upcoming = slot * width;
            }
        }
        return upcoming >= 0;
    }

    @Override
    final void step() {
        checkUnchanged();
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        current = upcoming;
        upcoming = -1;
    }

    /** Removal moves other elements, so from the first removal on, the walk goes over a copy. */
    final void detachFrom(Object[] live) {
        if (slots == live) {
            slots = Arrays.copyOf(live, count * width);
        }
    }
}
