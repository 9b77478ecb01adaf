package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** Each cell becomes the mean of five, back and forth between two arrays. */
final class Jacobi2d extends Stages {
    private final int n;
    private final float[] a;
    private final float[] b;

    Jacobi2d(int n, int steps) {
        this.n = n;
        a = updated(n * n);
        b = updated(n * n);
        for (int t = 0; t < steps; t++) {
            launch(FIRST, Range.create2D(n, n), t);
            launch(SECOND, Range.create2D(n, n), t);
        }
    }

    @Override
    protected void first() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        if (i > 0 && i < n - 1 && j > 0 && j < n - 1) {
            b[i * n + j] = 0.2f * (a[i * n + j] + a[i * n + j - 1] + a[i * n + j + 1] + a[(i - 1) * n + j]
                    + a[(i + 1) * n + j]);
        }
    }

    @Override
    protected void second() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        if (i > 0 && i < n - 1 && j > 0 && j < n - 1) {
            a[i * n + j] = 0.2f * (b[i * n + j] + b[i * n + j - 1] + b[i * n + j + 1] + b[(i - 1) * n + j]
                    + b[(i + 1) * n + j]);
        }
    }
}
