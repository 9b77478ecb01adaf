package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.List;
import java.util.Optional;

/** A box filter with clamped edges. The radius is in a field, so no compiler sees it in the source. */
final class Blur extends FloatWorkload {
    private final int side;
    private final int radius;
    private final float[] image;

    Blur(int side) {
        super(side * side);
        this.side = side;
        radius = 3;
        image = noise(side * side, 1);
    }

    @Override
    public String describe() {
        return String.format("%d x %d, radius %d", side, side, radius);
    }

    @Override
    public long stepsPerOutput() {
        return 16;
    }

    private float average(int x, int y) {
        float sum = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                int column = Math.min(Math.max(x + dx, 0), side - 1);
                int row = Math.min(Math.max(y + dy, 0), side - 1);
                sum += image[row * side + column];
            }
        }
        return sum / ((2 * radius + 1) * (2 * radius + 1));
    }

    @Override
    public double expected(int i) {
        return average(i % side, i / side);
    }

    @Override
    public Trial<Kernel> bytelift() {
        return launch(new Kernel() {
            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                results[y * side + x] = average(x, y);
            }
        }, Range.create2D(side, side));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        int width = side;
        int reach = radius;
        float[] source = image;
        float[] target = results;
        return launch(new com.aparapi.Kernel() {
            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                float sum = 0;
                for (int dy = -reach; dy <= reach; dy++) {
                    for (int dx = -reach; dx <= reach; dx++) {
                        int column = min(max(x + dx, 0), width - 1);
                        int row = min(max(y + dy, 0), width - 1);
                        sum += source[row * width + column];
                    }
                }
                target[y * width + x] = sum / ((2 * reach + 1) * (2 * reach + 1));
            }
        }, square(device, side));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        int rows = 4;
        SharedArray source = rig.share(image);
        SharedArray target = rig.share(results);
        Launch launch = rig.build("blur.cl", "SIDE=" + side, "ROWS=" + rows)
                .sheet("blur", side / rig.lanes(), side / rows, GROUP_WIDTH, 4, source, target);
        return Optional.of(new Trial<>(launch, () -> launch.runInSlices(SLICES, 1, List.of(source), List.of(target)),
                launch::runAndWait));
    }
}
