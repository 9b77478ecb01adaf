package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGroupId;
import static dev.bytelift.internal.threads.WorkItem.getLocalId;
import static dev.bytelift.internal.threads.WorkItem.getNumGroups;
import static dev.bytelift.internal.threads.WorkItem.getPassId;
import static dev.bytelift.internal.threads.WorkItem.localBarrier;

/**
 * A {@link Reduction} in which a group takes each span. An item joins two neighbours as it reads them, which leaves
 * more of the local memory to the cache. Then one item joins each run of 16 elements, 16 of those, and so on.
 */
record GroupReduction(int size, int span, long identity, Source source, Operator operator, Values partials,
        long[] total, Cells cells) implements LibraryKernel {
    private static final int RUN = Cells.RUN;
    private static final int LEAF = 2;
    private static final int LEAVES_PER_RUN = RUN / LEAF;
    private static final int LEVEL = Cells.ITEMS + Cells.ITEMS / 32;
    // The cells hold the leaves of a tile, then the results for 16, 256 and 4096 elements.
    private static final int RUNS = LEAVES_PER_RUN * LEVEL;
    private static final int BLOCKS = RUNS + LEVEL;
    private static final int TILES = BLOCKS + LEVEL;

    static final int CELLS = TILES + RUN;
    static final int LONGEST_SPAN = RUN * Cells.TILE;

    /** They only give the size of the device's local memory, so all launches can share them. */
    private static final class Sized {
        static final Cells NARROW = Cells.of(false, CELLS);
        static final Cells WIDE = Cells.of(true, CELLS);
    }

    static Cells cellsFor(boolean isWide) {
        return isWide ? Sized.WIDE : Sized.NARROW;
    }

    void run() {
        int item = getLocalId();
        int group = getGroupId();
        boolean isFirstPass = getPassId() == 0;
        int count = isFirstPass ? Math.min(span, size - group * span) : group == 0 ? partials.length() : 0;
        int tiles = Math.min(covering(count, Cells.TILE), RUN);
        for (int tile = 0; tile < tiles; tile++) {
            int inTile = Math.min(count - tile * Cells.TILE, Cells.TILE);
            int first = group * span + tile * Cells.TILE;
            if (!isFirstPass) {
                loadSome(partials, partials.length(), tile * Cells.TILE, inTile);
            } else if (inTile == Cells.TILE && first <= size - Cells.TILE) {
                loadAll(first);
            } else {
                loadSome(source, size, first, inTile);
            }
            localBarrier();
            cells.set(RUNS + Cells.spread(item), join(Cells.spread(item * LEAVES_PER_RUN), LEAVES_PER_RUN,
                    covering(inTile, LEAF) - item * LEAVES_PER_RUN));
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

    private void loadAll(int first) {
        int item = getLocalId();
        for (int step = 0; step < LEAVES_PER_RUN; step++) {
            cells.set(Cells.spread(item) + step * LEVEL, leaf(first + item * LEAF + step * Cells.ITEMS * LEAF, LEAF));
        }
    }

    private long leaf(int first, int width) {
        int half = width / 2;
        return width == 1 ? source.get(first) : operator.apply(leaf(first, half), leaf(first + half, half));
    }

    private void loadSome(Source from, int length, int first, int count) {
        for (int leaf = getLocalId(); leaf < covering(count, LEAF); leaf += Cells.ITEMS) {
            cells.set(Cells.spread(leaf), raggedLeaf(from, length, first + leaf * LEAF, LEAF));
        }
    }

    /** Spans are whole leaves, so only the end of the source can cut one short. */
    private long raggedLeaf(Source from, int length, int first, int width) {
        if (width == 1) {
            // The index is always in range; clamping it lets the translator see that.
            return from.get(Math.min(first, length - 1));
        }
        int half = width / 2;
        long left = raggedLeaf(from, length, first, half);
        return first < length - half ? operator.apply(left, raggedLeaf(from, length, first + half, half)) : left;
    }

    /** Joins one run of a level that has {@code count} values. */
    private long joinRun(int level, int run, int count) {
        return join(level + Cells.spread(run * RUN), RUN, count - run * RUN);
    }

    /** The operator never sees a cell beyond the first {@code count}. */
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
    public boolean overwrites(Object candidate) {
        return candidate == total;
    }

    @Override
    public Class<?> delegateClass() {
        return Reduction.codeOf(source, operator);
    }
}
