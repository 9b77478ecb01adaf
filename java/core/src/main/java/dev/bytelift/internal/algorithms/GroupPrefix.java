package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGroupId;
import static dev.bytelift.internal.threads.WorkItem.getLocalId;
import static dev.bytelift.internal.threads.WorkItem.localBarrier;

/** A {@link Prefix} in which a group takes each chunk, a tile at a time, and an item each run. */
record GroupPrefix(Values array, int span, Operator operator, Values totals, Group group, Cells cells)
        implements LibraryKernel {
    private static final int RUN = Cells.RUN;

    /** The cells hold a tile, then the totals of its runs and of its blocks. */
    static int cellsOf(Group group) {
        return (RUN + 1) * group.level() + group.items() / RUN;
    }

    private int runTotals() {
        return RUN * group.level();
    }

    private int blockTotals() {
        return runTotals() + group.level();
    }

    void run() {
        int item = getLocalId();
        int chunk = getGroupId();
        int blocks = group.items() / RUN;
        int phase = Prefix.phase();
        boolean onTotals = phase == Prefix.SCANNING_TOTALS;
        int count = !onTotals ? Math.min(span, array.length() - chunk * span) : chunk == 0 ? totals.length() : 0;
        boolean chunkHasStart = phase == Prefix.SCANNING && chunk > 0;
        long start = phase == Prefix.SCANNING && chunk > 0 ? totals.get(chunk - 1) : 0;
        for (int done = 0; done < count; done += group.tile()) {
            int inTile = Math.min(count - done, group.tile());
            if (onTotals) {
                cells.load(group, totals, totals.length(), done, inTile);
            } else {
                cells.load(group, array, array.length(), chunk * span + done, inTile);
            }
            localBarrier();
            cells.set(runTotals() + Cells.spread(item), total(0, item, inTile));
            localBarrier();
            if (item < blocks) {
                cells.set(blockTotals() + item, total(runTotals(), item, (inTile + RUN - 1) / RUN));
            }
            localBarrier();
            boolean hasStart = chunkHasStart || done > 0;
            long blockStart = start;
            for (int block = 0; block < blocks; block++) {
                long total = cells.get(blockTotals() + block);
                blockStart = block == item / RUN ? start : blockStart;
                if (block * Prefix.BLOCK < inTile) {
                    start = hasStart || block > 0 ? operator.apply(start, total) : total;
                }
            }
            if (phase != Prefix.TOTALLING && item * RUN < inTile) {
                scanRun(item, inTile - item * RUN, hasStart || item >= RUN, blockStart);
            }
            localBarrier();
            if (onTotals) {
                cells.store(group, totals, totals.length(), done, inTile);
            } else if (phase == Prefix.SCANNING) {
                cells.store(group, array, array.length(), chunk * span + done, inTile);
            }
        }
        if (phase == Prefix.TOTALLING && item == 0) {
            totals.set(chunk, start);
        }
    }

    /** Totals one run of a level that has {@code count} values. The operator never sees a cell beyond them. */
    private long total(int level, int run, int count) {
        int first = level + Cells.spread(run * RUN);
        long total = cells.get(first);
        for (int step = 1; step < RUN; step++) {
            long next = cells.get(first + step);
            total = step < count - run * RUN ? operator.apply(total, next) : total;
        }
        return total;
    }

    private void scanRun(int run, int count, boolean blockHasStart, long blockStart) {
        long running = blockStart;
        int firstTotal = runTotals() + Cells.spread(run / RUN * RUN);
        for (int earlier = 0; earlier < RUN - 1; earlier++) {
            long total = cells.get(firstTotal + earlier);
            if (earlier < run % RUN) {
                running = blockHasStart || earlier > 0 ? operator.apply(running, total) : total;
            }
        }
        int first = Cells.spread(run * RUN);
        for (int step = 0; step < RUN; step++) {
            long next = cells.get(first + step);
            if (step < count) {
                running = blockHasStart || run > 0 || step > 0 ? operator.apply(running, next) : next;
            }
            cells.set(first + step, running);
        }
    }

    @Override
    public int scratchLength(Object candidate) {
        return candidate == totals.array() ? totals.length() : -1;
    }

    @Override
    public Class<?> delegateClass() {
        return operator.code();
    }
}
