package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** A layer of a neural network: relu(bias + x times the transpose of w). */
final class Linear extends Program {
    private final int outputs;
    private final int inputs;
    private final float[] x;
    private final float[] w;
    private final float[] bias;
    private final float[] y;

    Linear(int batch, int outputs, int inputs) {
        this.outputs = outputs;
        this.inputs = inputs;
        x = input(batch * inputs);
        w = input(outputs * inputs);
        bias = input(outputs);
        y = output(batch * outputs);
        launch(Range.create2D(outputs, batch));
    }

    @Override
    public void run() {
        int out = getGlobalId(0);
        int row = getGlobalId(1);
        float sum = bias[out];
        for (int k = 0; k < inputs; k++) {
            sum += x[row * inputs + k] * w[out * inputs + k];
        }
        y[row * outputs + out] = Math.max(sum, 0f);
    }
}
