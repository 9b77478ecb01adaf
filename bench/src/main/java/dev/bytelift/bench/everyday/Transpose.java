package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** The transpose of a square matrix. */
final class Transpose extends Program {
    private final int n;
    private final float[] in;
    private final float[] out;

    Transpose(int n) {
        this.n = n;
        in = input(n * n);
        out = output(n * n);
        launch(Range.create2D(n, n));
    }

    @Override
    public void run() {
        int x = getGlobalId(0);
        int y = getGlobalId(1);
        out[x * n + y] = in[y * n + x];
    }
}
