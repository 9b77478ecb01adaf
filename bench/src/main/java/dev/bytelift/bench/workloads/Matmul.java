package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.opencl.ClBlast;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Program;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.List;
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

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        SharedArray left = rig.share(a);
        SharedArray right = rig.share(b);
        SharedArray target = rig.share(results);
        Launch launch = tiled(rig, n, false, left, right, target);
        return Optional.of(new Trial<>(launch, () -> {
            right.upload();
            launch.runInSlices(4, 0, List.of(left), List.of(target));
        }, launch::runAndWait));
    }

    static Launch tiled(Rig rig, int n, boolean accumulate, SharedArray... matrices) {
        Program program = rig.build("matmul.cl", "N=" + n, "ACCUMULATE=" + accumulate);
        return rig.isGpu() ? program.sheet("matmul", n / 8, n / 8, 16, 16, matrices)
                : program.line("matmul", n / 16, 1, matrices);
    }

    @Override
    public Optional<Trial<ClBlast>> clblast(Rig rig) {
        ClBlast library = new ClBlast(rig);
        SharedArray left = rig.share(a);
        SharedArray right = rig.share(b);
        SharedArray target = rig.share(results);
        return Optional.of(new Trial<>(library, () -> {
            library.multiply(left.upload(), right.upload(), target, n);
            target.download();
            rig.finish();
        }, () -> {
            library.multiply(left, right, target, n);
            rig.finish();
        }));
    }
}
