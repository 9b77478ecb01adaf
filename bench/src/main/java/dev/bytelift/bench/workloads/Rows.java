package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A matrix product as it is first written: over float[][], adding into the result. */
final class Rows extends Workload {
    private final int n;
    private final float[][] a;
    private final float[][] b;
    private final float[][] c;

    Rows(int n) {
        this.n = n;
        a = IntStream.range(0, n).mapToObj(row -> noise(n, row)).toArray(float[][]::new);
        b = IntStream.range(0, n).mapToObj(row -> noise(n, n + row)).toArray(float[][]::new);
        c = new float[n][n];
    }

    @Override
    public String describe() {
        return n + " x " + n + " in float[][]";
    }

    @Override
    public long stepsPerOutput() {
        return 4L * n;
    }

    private void accumulate(int i, int j) {
        for (int k = 0; k < n; k++) {
            c[i][j] += a[i][k] * b[k][j];
        }
    }

    @Override
    public int outputs() {
        return n * n;
    }

    @Override
    public double output(int index) {
        return c[index / n][index % n];
    }

    @Override
    public double expected(int index) {
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[index / n][k] * b[k][index % n];
        }
        return sum;
    }

    @Override
    public List<Object> changing() {
        return List.of((Object) c);
    }

    @Override
    public void reset() {
        for (float[] row : c) {
            Arrays.fill(row, 0);
        }
    }

    @Override
    public void streams(int count) {
        inParallel(count, index -> accumulate(index / n, index % n));
    }

    @Override
    public Trial<Kernel> bytelift() {
        return launch(new Kernel() {
            @Override
            public void run() {
                accumulate(getGlobalId(1), getGlobalId(0));
            }
        }, Range.create2D(n, n));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        int size = n;
        float[][] left = a;
        float[][] right = b;
        float[][] target = c;
        return launch(new com.aparapi.Kernel() {
            @Override
            public void run() {
                int j = getGlobalId(0);
                int i = getGlobalId(1);
                for (int k = 0; k < size; k++) {
                    target[i][j] += left[i][k] * right[k][j];
                }
            }
        }, square(device, n));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        SharedArray left = rig.share(a);
        SharedArray right = rig.share(b);
        SharedArray target = rig.share(c);
        return inTurn(rig, Matmul.tiled(rig, n, true, left, right, target), List.of(left, right, target), target);
    }
}
