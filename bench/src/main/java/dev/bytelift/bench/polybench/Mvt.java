package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** x1 += A y1, and x2 += A' y2 with the transpose A'. */
final class Mvt extends Stages {
    private final int n;
    private final float[] a;
    private final float[] y1;
    private final float[] y2;
    private final float[] x1;
    private final float[] x2;

    Mvt(int n) {
        this.n = n;
        a = input(n * n);
        y1 = input(n);
        y2 = input(n);
        x1 = updated(n);
        x2 = updated(n);
        launch(FIRST, Range.create(n));
        launch(SECOND, Range.create(n));
    }

    @Override
    protected void first() {
        int i = getGlobalId();
        for (int j = 0; j < n; j++) {
            x1[i] += a[i * n + j] * y1[j];
        }
    }

    @Override
    protected void second() {
        int i = getGlobalId();
        for (int j = 0; j < n; j++) {
            x2[i] += a[j * n + i] * y2[j];
        }
    }
}
