package dev.bytelift.bench.polybench;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Stages;

/** Pearson's correlation of each pair of columns. In the last kernel an item is a row of the upper triangle. */
final class Correlation extends Stages {
    private final int n;
    private final int samples;
    private final float[] data;
    private final float[] mean;
    private final float[] norm;
    private final float[] scaled;
    private final float[] corr;

    Correlation(int n, int samples) {
        this.n = n;
        this.samples = samples;
        data = input(samples * n);
        mean = output(n);
        norm = output(n);
        scaled = output(samples * n);
        corr = output(n * n);
        launch(FIRST, Range.create(n));
        launch(SECOND, Range.create(n));
        launch(THIRD, Range.create2D(n, samples));
        launch(FOURTH, Range.create(n));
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
        int j = getGlobalId();
        float sum = 0;
        for (int s = 0; s < samples; s++) {
            float deviation = data[s * n + j] - mean[j];
            sum += deviation * deviation;
        }
        norm[j] = (float) Math.sqrt(sum);
    }

    @Override
    protected void third() {
        int j = getGlobalId(0);
        int s = getGlobalId(1);
        scaled[s * n + j] = (data[s * n + j] - mean[j]) / norm[j];
    }

    @Override
    protected void fourth() {
        int i = getGlobalId();
        corr[i * n + i] = 1;
        for (int j = i + 1; j < n; j++) {
            float sum = 0;
            for (int s = 0; s < samples; s++) {
                sum += scaled[s * n + i] * scaled[s * n + j];
            }
            corr[i * n + j] = sum;
            corr[j * n + i] = sum;
        }
    }
}
