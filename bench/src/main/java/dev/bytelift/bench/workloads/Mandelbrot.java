package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Program;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.List;
import java.util.Optional;

/** A loop whose length differs from one item to the next. */
final class Mandelbrot extends FloatWorkload {
    private static final int STEPS = 256;

    private final int side;

    Mandelbrot(int side) {
        super(side * side);
        this.side = side;
    }

    @Override
    public String describe() {
        return String.format("%d x %d, %d steps", side, side, STEPS);
    }

    @Override
    public long stepsPerOutput() {
        return 16;
    }

    @Override
    public double chaoticShare() {
        return 0.01;
    }

    static int escapeTime(int column, int row, int width) {
        float real = column * 3f / width - 2;
        float imaginary = row * 3f / width - 1.5f;
        float x = 0;
        float y = 0;
        int step = 0;
        while (step < STEPS && x * x + y * y < 4) {
            float next = x * x - y * y + real;
            y = 2 * x * y + imaginary;
            x = next;
            step++;
        }
        return step;
    }

    @Override
    public double expected(int i) {
        return escapeTime(i % side, i / side, side);
    }

    @Override
    public Trial<Kernel> bytelift() {
        return launch(new Kernel() {
            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                results[y * side + x] = escapeTime(x, y, side);
            }
        }, Range.create2D(side, side));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        int width = side;
        float[] image = results;
        return launch(new com.aparapi.Kernel() {
            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                image[y * width + x] = escapeTime(x, y, width);
            }
        }, square(device, side));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        int chains = rig.isGpu() ? 1 : 4;
        SharedArray image = rig.share(results);
        Program program = rig.build("mandelbrot.cl", "SIDE=" + side, "STEPS=" + STEPS, "CHAINS=" + chains);
        Launch launch = rig.isGpu() ? program.sheet("mandelbrot", side, side, 8, 16, image)
                : program.sheet("mandelbrot", side / chains / rig.lanes(), side, 8, 1, image);
        return sliced(launch, SLICES, List.of(), image);
    }
}
