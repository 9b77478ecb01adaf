package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** D = alpha A B C + beta D. */
final class TwoProducts extends Stages {
    private static final float ALPHA = 1.5f;
    private static final float BETA = 0.5f;

    private final int n;
    private final float[] a;
    private final float[] b;
    private final float[] c;
    private final float[] ab;
    private final float[] d;

    TwoProducts(int n) {
        this.n = n;
        a = input(n * n);
        b = input(n * n);
        c = input(n * n);
        ab = output(n * n);
        d = updated(n * n);
        launch(FIRST, Range.create2D(n, n));
        launch(SECOND, Range.create2D(n, n));
    }

    @Override
    protected void first() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[i * n + k] * b[k * n + j];
        }
        ab[i * n + j] = ALPHA * sum;
    }

    @Override
    protected void second() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += ab[i * n + k] * c[k * n + j];
        }
        d[i * n + j] = sum + BETA * d[i * n + j];
    }
}
