package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** Maxwell's equations on Yee's grid in two dimensions, driven by a source along the first row. */
final class Fdtd2d extends Stages {
    private final int n;
    private final float[] source;
    private final float[] ex;
    private final float[] ey;
    private final float[] hz;

    Fdtd2d(int n, int steps) {
        this.n = n;
        source = input(steps);
        ex = updated(n * n);
        ey = updated(n * n);
        hz = updated(n * n);
        for (int t = 0; t < steps; t++) {
            launch(FIRST, Range.create2D(n, n), t);
            launch(SECOND, Range.create2D(n, n), t);
            launch(THIRD, Range.create2D(n, n), t);
        }
    }

    @Override
    protected void first() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        if (i == 0) {
            ey[j] = source[step];
        } else {
            ey[i * n + j] -= 0.5f * (hz[i * n + j] - hz[(i - 1) * n + j]);
        }
    }

    @Override
    protected void second() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        if (j > 0) {
            ex[i * n + j] -= 0.5f * (hz[i * n + j] - hz[i * n + j - 1]);
        }
    }

    @Override
    protected void third() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        if (i < n - 1 && j < n - 1) {
            hz[i * n + j] -= 0.7f * (ex[i * n + j + 1] - ex[i * n + j] + ey[(i + 1) * n + j] - ey[i * n + j]);
        }
    }
}
