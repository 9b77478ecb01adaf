package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** y = A' (A x), where A' is the transpose of A. */
final class Atax extends Stages {
    private final int n;
    private final float[] a;
    private final float[] x;
    private final float[] ax;
    private final float[] y;

    Atax(int n) {
        this.n = n;
        a = input(n * n);
        x = input(n);
        ax = output(n);
        y = output(n);
        launch(FIRST, Range.create(n));
        launch(SECOND, Range.create(n));
    }

    @Override
    protected void first() {
        int i = getGlobalId();
        float sum = 0;
        for (int j = 0; j < n; j++) {
            sum += a[i * n + j] * x[j];
        }
        ax[i] = sum;
    }

    @Override
    protected void second() {
        int j = getGlobalId();
        float sum = 0;
        for (int i = 0; i < n; i++) {
            sum += a[i * n + j] * ax[i];
        }
        y[j] = sum;
    }
}
