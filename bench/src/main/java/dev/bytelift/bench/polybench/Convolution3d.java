package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** A 3 x 3 x 3 convolution, inside the border. */
final class Convolution3d extends Program {
    private final int n;
    private final float[] a;
    private final float[] weights;
    private final float[] b;

    Convolution3d(int n) {
        this.n = n;
        a = input(n * n * n);
        weights = input(27);
        b = zeros(n * n * n);
        launch(Range.create3D(n, n, n));
    }

    @Override
    public void run() {
        int k = getGlobalId(0);
        int j = getGlobalId(1);
        int i = getGlobalId(2);
        if (i > 0 && i < n - 1 && j > 0 && j < n - 1 && k > 0 && k < n - 1) {
            float sum = 0;
            for (int di = -1; di <= 1; di++) {
                for (int dj = -1; dj <= 1; dj++) {
                    for (int dk = -1; dk <= 1; dk++) {
                        sum += weights[(di + 1) * 9 + (dj + 1) * 3 + dk + 1] * a[((i + di) * n + j + dj) * n + k + dk];
                    }
                }
            }
            b[(i * n + j) * n + k] = sum;
        }
    }
}
