package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Program;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Heat spreading along a rod. Even passes write the second half of the array from the first, odd ones the reverse. */
final class Passes extends Workload {
    private final int n;
    private final int passes;
    private final float[] start;
    private final float[] cells;
    private final float[] expected;

    Passes(int n, int passes) {
        this.n = n;
        this.passes = passes;
        start = noise(2 * n, 1);
        cells = start.clone();
        expected = start.clone();
        for (int pass = 0; pass < passes; pass++) {
            for (int i = 0; i < n; i++) {
                step(expected, i, pass);
            }
        }
    }

    @Override
    public String describe() {
        return String.format("%,d passes over %,d cells", passes, n);
    }

    private void step(float[] rod, int i, int pass) {
        int from = pass % 2 * n;
        rod[n - from + i] = 0.25f * rod[from + Math.max(i - 1, 0)] + 0.5f * rod[from + i]
                + 0.25f * rod[from + Math.min(i + 1, n - 1)];
    }

    @Override
    public int outputs() {
        return cells.length;
    }

    @Override
    public double output(int i) {
        return cells[i];
    }

    @Override
    public double expected(int i) {
        return expected[i];
    }

    @Override
    public List<Object> changing() {
        return List.of(cells);
    }

    @Override
    public void reset() {
        System.arraycopy(start, 0, cells, 0, start.length);
    }

    @Override
    public void streams(int count) {
        IntStream.range(0, passes).forEach(pass -> inParallel(n, i -> step(cells, i, pass)));
    }

    @Override
    public Trial<Kernel> bytelift() {
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                step(cells, getGlobalId(), getPassId());
            }
        };
        return new Trial<>(kernel, () -> kernel.execute(n, passes));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        int size = n;
        float[] rod = cells;
        com.aparapi.Kernel kernel = new com.aparapi.Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                int from = getPassId() % 2 * size;
                rod[size - from + i] = 0.25f * rod[from + max(i - 1, 0)] + 0.5f * rod[from + i]
                        + 0.25f * rod[from + min(i + 1, size - 1)];
            }
        };
        com.aparapi.Range range = line(device, n);
        return Optional.of(new Trial<>(kernel, () -> kernel.execute(range, passes)));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        int depth = 250;
        int tile = rig.isGpu() ? 512 : 2048;
        int group = rig.isGpu() ? GROUP : 1;
        SharedArray rod = rig.share(cells);
        SharedArray spare = rig.share(new float[cells.length]);
        Program program = rig.build("passes.cl", "N=" + n, "DEPTH=" + depth, "TILE=" + tile);
        Launch there = program.line("passes", n / tile * group, group, rod, spare);
        Launch back = program.line("passes", n / tile * group, group, spare, rod);
        return Optional.of(twoWays(rig, there, back, passes / depth / 2, rod, List.of(rod)));
    }
}
