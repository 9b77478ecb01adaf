package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** C = alpha A B + beta C. */
final class Gemm extends Program {
    private static final float ALPHA = 1.5f;
    private static final float BETA = 0.5f;

    private final int n;
    private final float[] a;
    private final float[] b;
    private final float[] c;

    Gemm(int n) {
        this.n = n;
        a = input(n * n);
        b = input(n * n);
        c = updated(n * n);
        launch(Range.create2D(n, n));
    }

    @Override
    public void run() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        c[i * n + j] *= BETA;
        for (int k = 0; k < n; k++) {
            c[i * n + j] += ALPHA * a[i * n + k] * b[k * n + j];
        }
    }
}
