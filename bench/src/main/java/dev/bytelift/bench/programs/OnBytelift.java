package dev.bytelift.bench.programs;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs each stage of a program as a kernel in explicit mode. The drop-in must precede Aparapi on the class path. */
public final class OnBytelift extends OnDevice {
    private final Map<Integer, Kernel> kernels = new TreeMap<>();

    public OnBytelift(Program program) {
        super(program);
        program.launches().forEach(launch -> kernels.computeIfAbsent(launch.stage(), at -> kernel(program.body(at))));
    }

    private static Kernel kernel(Runnable body) {
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                body.run();
            }
        };
        kernel.setExplicit(true);
        return kernel;
    }

    public List<Kernel> kernels() {
        return List.copyOf(kernels.values());
    }

    @Override
    void launch(Launch launch) {
        program.prepare(launch);
        if (kernels.get(launch.stage()).execute(launch.range()).getLastDevice().equals(Device.jvm())) {
            throw new IllegalStateException("ran on JVM threads");
        }
    }

    @Override
    void put(Object array) {
        kernels().get(0).put(array);
    }

    @Override
    void get(Object array) {
        kernels().get(0).get(array);
    }

    @Override
    public void close() {
        kernels.values().forEach(Kernel::close);
    }
}
