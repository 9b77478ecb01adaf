package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** Many small matrix products, with all indices taken from one id. */
final class Batched extends Program {
    private final int n;
    private final float[] a;
    private final float[] b;
    private final float[] c;

    Batched(int count, int n) {
        this.n = n;
        a = input(count * n * n);
        b = input(count * n * n);
        c = output(count * n * n);
        launch(Range.create(count * n * n));
    }

    @Override
    public void run() {
        int id = getGlobalId();
        int base = id / (n * n) * n * n;
        int row = id / n % n;
        int col = id % n;
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[base + row * n + k] * b[base + k * n + col];
        }
        c[id] = sum;
    }
}
