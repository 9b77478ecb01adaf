package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** A tensor of three dimensions times a matrix, along the last dimension. */
final class Doitgen extends Program {
    private final int n;
    private final float[] a;
    private final float[] c;
    private final float[] out;

    Doitgen(int n) {
        this.n = n;
        a = input(n * n * n);
        c = input(n * n);
        out = output(n * n * n);
        launch(Range.create3D(n, n, n));
    }

    @Override
    public void run() {
        int p = getGlobalId(0);
        int q = getGlobalId(1);
        int r = getGlobalId(2);
        float sum = 0;
        for (int s = 0; s < n; s++) {
            sum += a[(r * n + q) * n + s] * c[s * n + p];
        }
        out[(r * n + q) * n + p] = sum;
    }
}
