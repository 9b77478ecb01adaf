package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.WorkItem.getGroupId;
import static dev.bytelift.internal.WorkItem.getLocalId;
import static dev.bytelift.internal.WorkItem.getNumGroups;
import static dev.bytelift.internal.WorkItem.getPassId;
import static dev.bytelift.internal.WorkItem.localBarrier;

/** A {@link Reduction} in which a group takes each span, and joins 16 neighbours at each of four levels. */
record GroupReduction(int size, int span, long identity, Source source, Operator operator, Column partials,
        long[] total, Cells cells) implements LibraryKernel {
    private static final int RUN = Cells.RUN;
    private static final int LEVEL = Cells.ITEMS + Cells.ITEMS / 32;
    // The cells hold a tile, then the results for 16, 256 and 4096 elements.
    private static final int RUNS = RUN * LEVEL;
    private static final int BLOCKS = RUNS + LEVEL;
    private static final int TILES = BLOCKS + LEVEL;

    static final int CELLS = TILES + RUN;
    static final int LONGEST_SPAN = RUN * Cells.TILE;

    void run() {
        int item = getLocalId();
        int group = getGroupId();
        boolean isFirstPass = getPassId() == 0;
        int count = isFirstPass ? Math.min(span, size - group * span) : group == 0 ? partials.length() : 0;
        int tiles = Math.min(covering(count, Cells.TILE), RUN);
        for (int tile = 0; tile < tiles; tile++) {
            int inTile = Math.min(count - tile * Cells.TILE, Cells.TILE);
            if (isFirstPass) {
                cells.load(source, size, group * span + tile * Cells.TILE, inTile);
            } else {
                cells.load(partials, partials.length(), tile * Cells.TILE, inTile);
            }
            localBarrier();
            cells.set(RUNS + Cells.spread(item), joinRun(0, item, inTile));
            localBarrier();
            if (item < RUN) {
                cells.set(BLOCKS + Cells.spread(tile * RUN + item), joinRun(RUNS, item, covering(inTile, RUN)));
            }
        }
        localBarrier();
        if (item < tiles) {
            cells.set(TILES + item, joinRun(BLOCKS, item, covering(count, RUN * RUN)));
        }
        localBarrier();
        if (item == 0 && count > 0) {
            long result = joinRun(TILES, 0, tiles);
            if (isFirstPass && getNumGroups() > 1) {
                partials.set(group, result);
            } else {
                total[0] = operator.apply(identity, result);
            }
        }
    }

    private static int covering(int count, int unit) {
        return (count + unit - 1) / unit;
    }

    /** Joins one run of a level that has {@code count} values. The operator never sees a cell beyond them. */
    private long joinRun(int level, int run, int count) {
        return join(level + Cells.spread(run * RUN), RUN, count - run * RUN);
    }

    private long join(int first, int width, int count) {
        if (width == 1) {
            return cells.get(first);
        }
        int half = width / 2;
        long left = join(first, half, count);
        long right = join(first + half, half, count - half);
        return count > half ? operator.apply(left, right) : left;
    }

    @Override
    public int scratchLength(Object array) {
        return array == partials.array() ? partials.length() : -1;
    }

    @Override
    public Class<?> delegateClass() {
        return Reduction.codeOf(source, operator);
    }
}
