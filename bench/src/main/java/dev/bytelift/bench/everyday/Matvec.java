package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** A matrix times a vector. An item is a row. */
final class Matvec extends Program {
    private final int n;
    private final float[] a;
    private final float[] x;
    private final float[] y;

    Matvec(int n) {
        this.n = n;
        a = input(n * n);
        x = input(n);
        y = output(n);
        launch(Range.create(n));
    }

    @Override
    public void run() {
        int row = getGlobalId();
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k] * x[k];
        }
        y[row] = sum;
    }
}
