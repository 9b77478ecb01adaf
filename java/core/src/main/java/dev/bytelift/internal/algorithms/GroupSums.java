package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getLocalId;
import static dev.bytelift.internal.threads.WorkItem.localBarrier;

import dev.bytelift.Local;

/** Adds up one int from each item of a group. */
record GroupSums(Group group, @Local @Uncleared int[] cells) {
    private static final int BLOCK = 16;

    /** The sum over the items below one, and over all. */
    record Sums(int before, int total) {
    }

    GroupSums(Group group) {
        this(group, new int[cellsOf(group)]);
    }

    /** The cells hold each item's value, then the sum of each block. */
    private static int cellsOf(Group group) {
        return group.level() + group.items() / BLOCK;
    }

    static int bytes(Group group) {
        return cellsOf(group) * Integer.BYTES;
    }

    /** Has barriers, so the whole group must call it. */
    Sums of(int value) {
        int item = getLocalId();
        int blocks = group.items() / BLOCK;
        cells[Cells.spread(item)] = value;
        localBarrier();
        if (item < blocks) {
            int first = Cells.spread(item * BLOCK);
            int sum = 0;
            for (int step = 0; step < BLOCK; step++) {
                int next = cells[first + step];
                cells[first + step] = sum;
                sum += next;
            }
            cells[group.level() + item] = sum;
        }
        localBarrier();
        int before = cells[Cells.spread(item)];
        int total = 0;
        for (int block = 0; block < blocks; block++) {
            int sum = cells[group.level() + block];
            before += block < item / BLOCK ? sum : 0;
            total += sum;
        }
        return new Sums(before, total);
    }
}
