package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** G = (A B) (C D). */
final class ThreeProducts extends Stages {
    private final int n;
    private final float[] a;
    private final float[] b;
    private final float[] c;
    private final float[] d;
    private final float[] e;
    private final float[] f;
    private final float[] g;

    ThreeProducts(int n) {
        this.n = n;
        a = input(n * n);
        b = input(n * n);
        c = input(n * n);
        d = input(n * n);
        e = output(n * n);
        f = output(n * n);
        g = output(n * n);
        launch(FIRST, Range.create2D(n, n));
        launch(SECOND, Range.create2D(n, n));
        launch(THIRD, Range.create2D(n, n));
    }

    @Override
    protected void first() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[i * n + k] * b[k * n + j];
        }
        e[i * n + j] = sum;
    }

    @Override
    protected void second() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += c[i * n + k] * d[k * n + j];
        }
        f[i * n + j] = sum;
    }

    @Override
    protected void third() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += e[i * n + k] * f[k * n + j];
        }
        g[i * n + j] = sum;
    }
}
