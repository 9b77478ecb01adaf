package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** One step of the heat equation in a cube, whose border is left alone. */
final class Heat3d extends Program {
    private final int n;
    private final float[] in;
    private final float[] out;

    Heat3d(int n) {
        this.n = n;
        in = input(n * n * n);
        out = zeros(n * n * n);
        launch(Range.create3D(n, n, n));
    }

    @Override
    public void run() {
        int x = getGlobalId(0);
        int y = getGlobalId(1);
        int z = getGlobalId(2);
        if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1) {
            int i = (z * n + y) * n + x;
            float around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
            out[i] = in[i] + 0.1f * (around - 6 * in[i]);
        }
    }
}
