package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** y = alpha A x + beta B x. */
final class Gesummv extends Program {
    private static final float ALPHA = 1.5f;
    private static final float BETA = 0.5f;

    private final int n;
    private final float[] a;
    private final float[] b;
    private final float[] x;
    private final float[] y;

    Gesummv(int n) {
        this.n = n;
        a = input(n * n);
        b = input(n * n);
        x = input(n);
        y = output(n);
        launch(Range.create(n));
    }

    @Override
    public void run() {
        int i = getGlobalId();
        float ax = 0;
        float bx = 0;
        for (int j = 0; j < n; j++) {
            ax += a[i * n + j] * x[j];
            bx += b[i * n + j] * x[j];
        }
        y[i] = ALPHA * ax + BETA * bx;
    }
}
