package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** A += u1 v1' + u2 v2', then x = beta A' y + z, then w = alpha A x. A prime marks a transpose. */
final class Gemver extends Stages {
    private static final float ALPHA = 1.5f;
    private static final float BETA = 0.5f;

    private final int n;
    private final float[] a;
    private final float[] u1;
    private final float[] v1;
    private final float[] u2;
    private final float[] v2;
    private final float[] y;
    private final float[] z;
    private final float[] x;
    private final float[] w;

    Gemver(int n) {
        this.n = n;
        a = updated(n * n);
        u1 = input(n);
        v1 = input(n);
        u2 = input(n);
        v2 = input(n);
        y = input(n);
        z = input(n);
        x = output(n);
        w = output(n);
        launch(FIRST, Range.create2D(n, n));
        launch(SECOND, Range.create(n));
        launch(THIRD, Range.create(n));
    }

    @Override
    protected void first() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        a[i * n + j] += u1[i] * v1[j] + u2[i] * v2[j];
    }

    @Override
    protected void second() {
        int j = getGlobalId();
        float sum = 0;
        for (int i = 0; i < n; i++) {
            sum += a[i * n + j] * y[i];
        }
        x[j] = BETA * sum + z[j];
    }

    @Override
    protected void third() {
        int i = getGlobalId();
        float sum = 0;
        for (int j = 0; j < n; j++) {
            sum += a[i * n + j] * x[j];
        }
        w[i] = ALPHA * sum;
    }
}
