package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** A transposed matrix times a vector. An item is a column, and adds to its result in memory. */
final class MatvecTransposed extends Program {
    private final int n;
    private final float[] a;
    private final float[] x;
    private final float[] y;

    MatvecTransposed(int n) {
        this.n = n;
        a = input(n * n);
        x = input(n);
        y = zeros(n);
        launch(Range.create(n));
    }

    @Override
    public void run() {
        int col = getGlobalId();
        for (int row = 0; row < n; row++) {
            y[col] += a[row * n + col] * x[row];
        }
    }
}
