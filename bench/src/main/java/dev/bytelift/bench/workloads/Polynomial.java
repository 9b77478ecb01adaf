package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.List;
import java.util.Optional;

/** Shows what an awkward range costs. Both contenders choose their own group size where 256 does not divide it. */
final class Polynomial extends FloatWorkload {
    private static final int STEPS = 64;

    private final float[] x;

    Polynomial(int size) {
        super(size);
        x = noise(size, 1);
    }

    @Override
    public String describe() {
        return String.format("%,d items, %d steps", x.length, STEPS);
    }

    @Override
    public long stepsPerOutput() {
        return STEPS;
    }

    static float evaluate(float value) {
        float sum = 0;
        for (int step = 0; step < STEPS; step++) {
            sum = sum * value + 0.5f;
        }
        return sum;
    }

    @Override
    public double expected(int i) {
        return evaluate(x[i]);
    }

    @Override
    public Trial<Kernel> bytelift() {
        return launch(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                results[i] = evaluate(x[i]);
            }
        }, Range.create(x.length));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        float[] xs = x;
        float[] ys = results;
        return launch(new com.aparapi.Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                ys[i] = evaluate(xs[i]);
            }
        }, x.length % GROUP == 0 ? line(device, x.length) : com.aparapi.Range.create(device, x.length));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        int chains = rig.isGpu() ? 1 : 8;
        int slices = 4;
        int perItem = chains * rig.lanes();
        int unit = slices * GROUP * perItem;
        SharedArray xs = rig.share(x, unit);
        SharedArray ys = rig.share(results, unit);
        int items = (x.length + unit - 1) / unit * unit / perItem;
        return sliced(rig.build("polynomial.cl", "STEPS=" + STEPS, "CHAINS=" + chains)
                .line("polynomial", items, GROUP, xs, ys), slices, List.of(xs), ys);
    }
}
