package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** Counts values in 256 bins with atomic additions. */
final class Histogram extends Program {
    private static final int BINS = 256;

    private final int[] values;
    private final int[] bins;

    Histogram(int n) {
        values = inputInts(n, BINS);
        bins = zeroInts(BINS);
        launch(Range.create(n));
    }

    @Override
    public void run() {
        atomicAdd(bins, values[getGlobalId()], 1);
    }

    @Override
    protected boolean itemsCollide() {
        return true;
    }
}
