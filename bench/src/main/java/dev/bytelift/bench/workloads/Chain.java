package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Program;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Two kernels take turns on two arrays. Aparapi's kernels cannot share an array on the device. */
final class Chain extends Workload {
    private static final int ROUNDS = 10;

    private final float[] start;
    private final float[] a;
    private final float[] b;

    Chain(int size) {
        start = noise(size, 1);
        a = start.clone();
        b = new float[size];
    }

    @Override
    public String describe() {
        return String.format("%d launches on %,d floats", 2 * ROUNDS, a.length);
    }

    static float forth(float value) {
        return value * 0.5f + 1;
    }

    static float back(float value) {
        return value * 1.9f - 0.5f;
    }

    @Override
    public int outputs() {
        return a.length;
    }

    @Override
    public double output(int i) {
        return (double) a[i] + b[i];
    }

    @Override
    public double expected(int i) {
        float value = start[i];
        float between = 0;
        for (int round = 0; round < ROUNDS; round++) {
            between = forth(value);
            value = back(between);
        }
        return (double) value + between;
    }

    @Override
    public List<Object> changing() {
        return List.of(a, b);
    }

    @Override
    public void reset() {
        System.arraycopy(start, 0, a, 0, a.length);
        Arrays.fill(b, Float.NaN);
    }

    @Override
    public void streams(int count) {
        for (int round = 0; round < ROUNDS; round++) {
            inParallel(count, i -> b[i] = forth(a[i]));
            inParallel(count, i -> a[i] = back(b[i]));
        }
    }

    @Override
    public Trial<Kernel> bytelift() {
        Kernel first = new Kernel() {
            @Override
            public void run() {
                b[getGlobalId()] = forth(a[getGlobalId()]);
            }
        };
        Kernel second = new Kernel() {
            @Override
            public void run() {
                a[getGlobalId()] = back(b[getGlobalId()]);
            }
        };
        first.setExplicit(true);
        second.setExplicit(true);
        Runnable launches = () -> {
            for (int round = 0; round < ROUNDS; round++) {
                first.execute(a.length);
                second.execute(a.length);
            }
        };
        return new Trial<>(List.of(first, second), () -> {
            first.put(a);
            launches.run();
            second.get(a).get(b);
        }, launches, () -> { });
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        float[] here = a;
        float[] there = b;
        com.aparapi.Kernel first = new com.aparapi.Kernel() {
            @Override
            public void run() {
                there[getGlobalId()] = forth(here[getGlobalId()]);
            }
        };
        com.aparapi.Kernel second = new com.aparapi.Kernel() {
            @Override
            public void run() {
                here[getGlobalId()] = back(there[getGlobalId()]);
            }
        };
        com.aparapi.Range range = line(device, a.length);
        return Optional.of(new Trial<>(second, () -> {
            for (int round = 0; round < ROUNDS; round++) {
                first.execute(range);
                second.execute(range);
            }
        }));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        SharedArray here = rig.share(a);
        SharedArray there = rig.share(b);
        Program program = rig.build("streaming.cl");
        int items = a.length / rig.lanes();
        return Optional.of(twoWays(rig, program.line("forth", items, GROUP, here, there),
                program.line("back", items, GROUP, there, here), ROUNDS, here, List.of(here, there)));
    }
}
