package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import java.util.Optional;

/** The plain triple loop over flat arrays. */
final class Matmul extends FloatWorkload {
    private final int n;
    private final float[] a;
    private final float[] b;

    Matmul(int n) {
        super(n * n);
        this.n = n;
        a = noise(n * n, 1);
        b = noise(n * n, 2);
    }

    @Override
    public String describe() {
        return n + " x " + n;
    }

    @Override
    public long stepsPerOutput() {
        return 4L * n;
    }

    private float product(int row, int column) {
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k] * b[k * n + column];
        }
        return sum;
    }

    @Override
    public double expected(int i) {
        return product(i / n, i % n);
    }

    @Override
    public Trial<Kernel> bytelift() {
        return launch(new Kernel() {
            @Override
            public void run() {
                int column = getGlobalId(0);
                int row = getGlobalId(1);
                results[row * n + column] = product(row, column);
            }
        }, Range.create2D(n, n));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        int size = n;
        float[] left = a;
        float[] right = b;
        float[] target = results;
        return launch(new com.aparapi.Kernel() {
            @Override
            public void run() {
                int column = getGlobalId(0);
                int row = getGlobalId(1);
                float sum = 0;
                for (int k = 0; k < size; k++) {
                    sum += left[row * size + k] * right[k * size + column];
                }
                target[row * size + column] = sum;
            }
        }, square(device, n));
    }
}
