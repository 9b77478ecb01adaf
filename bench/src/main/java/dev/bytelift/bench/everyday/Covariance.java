package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** The covariances of centred columns. The items of one triangle store both halves. */
final class Covariance extends Program {
    private final int n;
    private final int samples;
    private final float[] data;
    private final float[] cov;

    Covariance(int n, int samples) {
        this.n = n;
        this.samples = samples;
        data = input(samples * n);
        cov = output(n * n);
        launch(Range.create2D(n, n));
    }

    @Override
    public void run() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        if (j < i) {
            return;
        }
        float sum = 0;
        for (int s = 0; s < samples; s++) {
            sum += data[s * n + i] * data[s * n + j];
        }
        sum /= samples - 1;
        cov[i * n + j] = sum;
        cov[j * n + i] = sum;
    }
}
