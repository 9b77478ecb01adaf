package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** A matrix product of which only the outer loop was made parallel. */
final class OuterOnly extends Program {
    private final int n;
    private final float[] a;
    private final float[] b;
    private final float[] c;

    OuterOnly(int n) {
        this.n = n;
        a = input(n * n);
        b = input(n * n);
        c = output(n * n);
        launch(Range.create(n));
    }

    @Override
    public void run() {
        int i = getGlobalId();
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a[i * n + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        }
    }
}
