package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** The textbook matrix product with tiles in local memory. */
final class HandTiled extends Program {
    private static final int TILE = 16;

    private final int n;
    private final float[] a;
    private final float[] b;
    private final float[] c;
    @Local
    private final float[] tileA = new float[TILE * TILE];
    @Local
    private final float[] tileB = new float[TILE * TILE];

    HandTiled(int n) {
        this.n = n;
        a = input(n * n);
        b = input(n * n);
        c = output(n * n);
        launch(Range.create2D(n, n, TILE, TILE));
    }

    @Override
    public void run() {
        int col = getGlobalId(0);
        int row = getGlobalId(1);
        int x = getLocalId(0);
        int y = getLocalId(1);
        float sum = 0;
        for (int t = 0; t < n; t += TILE) {
            tileA[y * TILE + x] = a[row * n + t + x];
            tileB[y * TILE + x] = b[(t + y) * n + col];
            localBarrier();
            for (int k = 0; k < TILE; k++) {
                sum += tileA[y * TILE + k] * tileB[k * TILE + x];
            }
            localBarrier();
        }
        c[row * n + col] = sum;
    }

    @Override
    protected void runInJava() {
        int col = getGlobalId(0);
        int row = getGlobalId(1);
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k] * b[k * n + col];
        }
        c[row * n + col] = sum;
    }
}
