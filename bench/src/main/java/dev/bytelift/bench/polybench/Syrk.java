package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** The lower triangle of C = alpha A A' + beta C, where A' is the transpose of A. */
final class Syrk extends Program {
    private static final float ALPHA = 1.5f;
    private static final float BETA = 0.5f;

    private final int n;
    private final float[] a;
    private final float[] c;

    Syrk(int n) {
        this.n = n;
        a = input(n * n);
        c = updated(n * n);
        launch(Range.create2D(n, n));
    }

    @Override
    public void run() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        if (j <= i) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a[i * n + k] * a[j * n + k];
            }
            c[i * n + j] = ALPHA * sum + BETA * c[i * n + j];
        }
    }
}
