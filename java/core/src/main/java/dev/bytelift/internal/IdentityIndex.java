package dev.bytelift.internal;

import java.util.Arrays;

/** Numbers objects by identity, from 1, in the order they are added. Null is 0. Unlike a map, it boxes nothing. */
public final class IdentityIndex {
    private static final int GOLDEN_RATIO = 0x9E3779B9;
    private static final int MAX_CAPACITY = 1 << 29;

    private Object[] objects = new Object[16];
    /** Open addressing, at most half full. A slot holds hash and number, so that probing touches no object. */
    private long[] slots = new long[32];
    private int end = 1;

    public IdentityIndex() {
    }

    /** One more than the largest number. */
    public int end() {
        return end;
    }

    public Object get(int number) {
        return objects[number];
    }

    /** Returns 0 for an object that was never added. */
    public int numberOf(Object object) {
        return object == null ? 0 : (int) slots[slotOf(object, hash(object))];
    }

    /** Returns the number of {@code object}, which is not null, adding it if it is new. */
    public int add(Object object) {
        reserve(1);
        int hash = hash(object);
        int slot = slotOf(object, hash);
        if (slots[slot] == 0) {
            objects[end] = object;
            slots[slot] = (long) hash << Integer.SIZE | end++;
        }
        return (int) slots[slot];
    }

    /** Adds {@code object} and returns whether it was new. */
    public boolean addNew(Object object) {
        int next = end;
        return add(object) == next;
    }

    public void reserve(int more) {
        if (more <= objects.length - end) {
            return;
        }
        if (more >= MAX_CAPACITY - end) {
            throw new OutOfMemoryError("a kernel cannot reach more than " + MAX_CAPACITY + " objects");
        }
        objects = Arrays.copyOf(objects, Integer.highestOneBit(end + more) * 2);
        long[] old = slots;
        slots = new long[objects.length * 2];
        for (long entry : old) {
            if (entry != 0) {
                slots[slotOf(null, (int) (entry >> Integer.SIZE))] = entry;
            }
        }
    }

    private int slotOf(Object object, int hash) {
        int mask = slots.length - 1;
        int slot = hash >>> Integer.numberOfLeadingZeros(mask);
        while (slots[slot] != 0
                && ((int) (slots[slot] >> Integer.SIZE) != hash || objects[(int) slots[slot]] != object)) {
            slot = slot + 1 & mask;
        }
        return slot;
    }

    private static int hash(Object object) {
        return System.identityHashCode(object) * GOLDEN_RATIO;
    }
}
