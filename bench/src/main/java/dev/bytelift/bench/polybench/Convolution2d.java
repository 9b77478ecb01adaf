package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** A 3 x 3 convolution with fixed weights, inside the border. */
final class Convolution2d extends Program {
    private final int n;
    private final float[] a;
    private final float[] b;

    Convolution2d(int n) {
        this.n = n;
        a = input(n * n);
        b = zeros(n * n);
        launch(Range.create2D(n, n));
    }

    @Override
    public void run() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        if (i > 0 && i < n - 1 && j > 0 && j < n - 1) {
            b[i * n + j] = 0.1f * a[(i - 1) * n + j - 1] - 0.4f * a[(i - 1) * n + j] + 0.3f * a[(i - 1) * n + j + 1]
                    + 0.7f * a[i * n + j - 1] + 0.9f * a[i * n + j] - 0.6f * a[i * n + j + 1]
                    - 0.2f * a[(i + 1) * n + j - 1] + 0.8f * a[(i + 1) * n + j] + 0.5f * a[(i + 1) * n + j + 1];
        }
    }
}
