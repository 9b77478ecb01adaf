package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** A product of matrices of doubles, with the first dimension of the range as the row. */
final class Dgemm extends Program {
    private final int n;
    private final double[] a;
    private final double[] b;
    private final double[] c;

    Dgemm(int n) {
        this.n = n;
        a = inputDoubles(n * n);
        b = inputDoubles(n * n);
        c = outputDoubles(n * n);
        launch(Range.create2D(n, n));
    }

    @Override
    public void run() {
        int row = getGlobalId(0);
        int col = getGlobalId(1);
        double sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k] * b[k * n + col];
        }
        c[row * n + col] = sum;
    }
}
