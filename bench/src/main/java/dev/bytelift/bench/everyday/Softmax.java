package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** The softmax of each row. */
final class Softmax extends Program {
    private final int n;
    private final float[] in;
    private final float[] out;

    Softmax(int rows, int n) {
        this.n = n;
        in = input(rows * n);
        out = output(rows * n);
        launch(Range.create(rows));
    }

    @Override
    public void run() {
        int row = getGlobalId();
        float max = in[row * n];
        for (int j = 1; j < n; j++) {
            max = Math.max(max, in[row * n + j]);
        }
        float sum = 0;
        for (int j = 0; j < n; j++) {
            float e = (float) Math.exp(in[row * n + j] - max);
            out[row * n + j] = e;
            sum += e;
        }
        for (int j = 0; j < n; j++) {
            out[row * n + j] /= sum;
        }
    }

    /** A device's exp is not Java's to the last bit. */
    @Override
    protected double tolerance() {
        return 1e-6;
    }
}
