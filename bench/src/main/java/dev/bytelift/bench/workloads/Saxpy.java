package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.List;
import java.util.Optional;

/** z = a * x + y. Large, it measures transfers. Small and left on the device, it measures a launch. */
final class Saxpy extends FloatWorkload {
    private static final float A = 2.5f;

    private final float[] x;
    private final float[] y;
    private final boolean explicit;

    Saxpy(int size, boolean explicit) {
        super(size);
        x = noise(size, 1);
        y = noise(size, 2);
        this.explicit = explicit;
    }

    @Override
    public String describe() {
        return String.format("%,d floats%s", x.length, explicit ? ", explicit mode" : "");
    }

    @Override
    public double expected(int i) {
        return A * x[i] + y[i];
    }

    @Override
    public Trial<Kernel> bytelift() {
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                results[i] = A * x[i] + y[i];
            }
        };
        kernel.setExplicit(explicit);
        Runnable run = () -> kernel.execute(x.length);
        return new Trial<>(List.of(kernel), run, run, () -> {
            if (explicit) {
                kernel.get(results);
            }
        });
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        float[] xs = x;
        float[] ys = y;
        float[] zs = results;
        com.aparapi.Kernel kernel = new com.aparapi.Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                zs[i] = A * xs[i] + ys[i];
            }
        };
        kernel.setExplicit(explicit);
        com.aparapi.Range range = line(device, x.length);
        Runnable run = () -> kernel.execute(range);
        return Optional.of(new Trial<>(List.of(kernel), run, run, () -> {
            if (explicit) {
                kernel.get(zs);
            }
        }));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        SharedArray xs = rig.share(x);
        SharedArray ys = rig.share(y);
        SharedArray zs = rig.share(results);
        int items = x.length / rig.lanes();
        Launch launch = rig.build("streaming.cl").line("saxpy", items, Math.min(items, GROUP), xs, ys, zs);
        if (!explicit) {
            return sliced(launch, SLICES, List.of(xs, ys), zs);
        }
        xs.upload();
        ys.upload();
        return Optional.of(new Trial<>(List.of(launch), launch::runAndWait, launch::runAndWait, zs::download));
    }
}
