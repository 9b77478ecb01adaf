package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** Each cell becomes the mean of three, back and forth between two arrays. */
final class Jacobi1d extends Stages {
    private final int n;
    private final float[] a;
    private final float[] b;

    Jacobi1d(int n, int steps) {
        this.n = n;
        a = updated(n);
        b = updated(n);
        for (int t = 0; t < steps; t++) {
            launch(FIRST, Range.create(n), t);
            launch(SECOND, Range.create(n), t);
        }
    }

    @Override
    protected void first() {
        int i = getGlobalId();
        if (i > 0 && i < n - 1) {
            b[i] = (a[i - 1] + a[i] + a[i + 1]) / 3;
        }
    }

    @Override
    protected void second() {
        int i = getGlobalId();
        if (i > 0 && i < n - 1) {
            a[i] = (b[i - 1] + b[i] + b[i + 1]) / 3;
        }
    }
}
