package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** A matrix of bytes times a vector. Each block of a row has a scale of its own. */
final class MatvecQuantised extends Program {
    private static final int BLOCK = 32;

    private final int columns;
    private final byte[] weights;
    private final float[] scales;
    private final float[] x;
    private final float[] y;

    MatvecQuantised(int rows, int columns) {
        this.columns = columns;
        weights = inputBytes(rows * columns);
        scales = input(rows * columns / BLOCK);
        x = input(columns);
        y = output(rows);
        launch(Range.create(rows));
    }

    @Override
    public void run() {
        int row = getGlobalId();
        int blocks = columns / BLOCK;
        float sum = 0;
        for (int block = 0; block < blocks; block++) {
            float part = 0;
            for (int k = 0; k < BLOCK; k++) {
                part += weights[row * columns + block * BLOCK + k] * x[block * BLOCK + k];
            }
            sum += part * scales[row * blocks + block];
        }
        y[row] = sum;
    }
}
