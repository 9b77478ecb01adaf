package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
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
        return new Trial<>(kernel, () -> kernel.execute(x.length), () -> {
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
        return Optional.of(new Trial<>(kernel, () -> kernel.execute(range), () -> {
            if (explicit) {
                kernel.get(zs);
            }
        }));
    }
}
