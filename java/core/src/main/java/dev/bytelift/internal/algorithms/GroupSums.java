package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.WorkItem.getLocalId;
import static dev.bytelift.internal.WorkItem.localBarrier;

import dev.bytelift.Local;

/** Adds up one int from each item of a group. */
record GroupSums(@Local @Uncleared int[] cells) {
    private static final int BLOCK = 16;
    private static final int BLOCKS = Cells.ITEMS + Cells.ITEMS / 32;

    /** The sum over the items below one, and over all. */
    record Sums(int before, int total) {
    }

    GroupSums() {
        this(new int[BLOCKS + BLOCK]);
    }

    /** Has barriers, so the whole group must call it. */
    Sums of(int value) {
        int item = getLocalId();
        cells[Cells.spread(item)] = value;
        localBarrier();
        if (item < BLOCK) {
            int first = Cells.spread(item * BLOCK);
            int sum = 0;
            for (int step = 0; step < BLOCK; step++) {
                int next = cells[first + step];
                cells[first + step] = sum;
                sum += next;
            }
            cells[BLOCKS + item] = sum;
        }
        localBarrier();
        int before = cells[Cells.spread(item)];
        int total = 0;
        for (int block = 0; block < BLOCK; block++) {
            int sum = cells[BLOCKS + block];
            before += block < item / BLOCK ? sum : 0;
            total += sum;
        }
        return new Sums(before, total);
    }
}
