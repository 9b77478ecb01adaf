package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** The covariance of each pair of columns, from data that is not yet centred. */
final class Covar extends Stages {
    private final int n;
    private final int samples;
    private final float[] data;
    private final float[] mean;
    private final float[] centred;
    private final float[] cov;

    Covar(int n, int samples) {
        this.n = n;
        this.samples = samples;
        data = input(samples * n);
        mean = output(n);
        centred = output(samples * n);
        cov = output(n * n);
        launch(FIRST, Range.create(n));
        launch(SECOND, Range.create2D(n, samples));
        launch(THIRD, Range.create2D(n, n));
    }

    @Override
    protected void first() {
        int j = getGlobalId();
        float sum = 0;
        for (int s = 0; s < samples; s++) {
            sum += data[s * n + j];
        }
        mean[j] = sum / samples;
    }

    @Override
    protected void second() {
        int j = getGlobalId(0);
        int s = getGlobalId(1);
        centred[s * n + j] = data[s * n + j] - mean[j];
    }

    @Override
    protected void third() {
        int j = getGlobalId(0);
        int i = getGlobalId(1);
        if (j >= i) {
            float sum = 0;
            for (int s = 0; s < samples; s++) {
                sum += centred[s * n + i] * centred[s * n + j];
            }
            cov[i * n + j] = sum / (samples - 1);
            cov[j * n + i] = cov[i * n + j];
        }
    }
}
