package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** The LU decomposition of A + n I, whose heavy diagonal needs no pivoting. A step eliminates one column. */
final class Lu extends Stages {
    private final int n;
    private final float[] a;
    private final float[] lu;

    Lu(int n) {
        this.n = n;
        a = input(n * n);
        lu = output(n * n);
        launch(FIRST, Range.create2D(n, n));
        for (int k = 0; k < n - 1; k++) {
            launch(SECOND, Range.create(n), k);
            launch(THIRD, Range.create2D(n, n), k);
        }
    }

    @Override
    protected void first() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        lu[i * n + j] = a[i * n + j];
        if (i == j) {
            lu[i * n + j] += n;
        }
    }

    @Override
    protected void second() {
        int i = getGlobalId();
        if (i > step) {
            lu[i * n + step] /= lu[step * n + step];
        }
    }

    @Override
    protected void third() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        if (i > step && j > step) {
            lu[i * n + j] -= lu[i * n + step] * lu[step * n + j];
        }
    }
}
