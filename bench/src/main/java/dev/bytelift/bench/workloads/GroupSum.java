package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A tree sum in local memory over data that stays on the device. A run fetches one sum per group. */
final class GroupSum extends Workload {
    private final int[] values;
    private final int[] sums;

    GroupSum(int size) {
        values = new int[size];
        Arrays.parallelSetAll(values, i -> i * 0x9e3779b1 >>> 20);
        sums = new int[size / GROUP];
    }

    @Override
    public String describe() {
        return String.format("%,d ints, resident", values.length);
    }

    @Override
    public int outputs() {
        return sums.length;
    }

    @Override
    public double output(int group) {
        return sums[group];
    }

    @Override
    public double expected(int group) {
        int sum = 0;
        for (int i = group * GROUP; i < (group + 1) * GROUP; i++) {
            sum += values[i];
        }
        return sum;
    }

    @Override
    public double tolerance(boolean exact) {
        return 0;
    }

    @Override
    public List<Object> changing() {
        return List.of(sums);
    }

    @Override
    public void reset() {
        Arrays.fill(sums, -1);
    }

    @Override
    public void streams(int count) {
        inParallel(count, group -> sums[group] = (int) expected(group));
    }

    @Override
    public Trial<Kernel> bytelift() {
        Kernel kernel = new Kernel() {
            @dev.bytelift.Local
            final int[] partial = new int[GROUP];

            @Override
            public void run() {
                int id = getLocalId();
                partial[id] = values[getGlobalId()];
                localBarrier();
                for (int stride = getLocalSize() / 2; stride > 0; stride /= 2) {
                    if (id < stride) {
                        partial[id] += partial[id + stride];
                    }
                    localBarrier();
                }
                if (id == 0) {
                    sums[getGroupId()] = partial[0];
                }
            }
        };
        kernel.setExplicit(true);
        Range range = Range.create(values.length, GROUP);
        return new Trial<>(kernel, () -> kernel.execute(range).get(sums), () -> kernel.execute(range));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        int[] source = values;
        int[] target = sums;
        com.aparapi.Kernel kernel = new com.aparapi.Kernel() {
            @Local
            final int[] partial = new int[GROUP];

            @Override
            public void run() {
                int id = getLocalId();
                partial[id] = source[getGlobalId()];
                localBarrier();
                for (int stride = getLocalSize() / 2; stride > 0; stride /= 2) {
                    if (id < stride) {
                        partial[id] += partial[id + stride];
                    }
                    localBarrier();
                }
                if (id == 0) {
                    target[getGroupId()] = partial[0];
                }
            }
        };
        kernel.setExplicit(true);
        com.aparapi.Range range = line(device, values.length);
        return Optional.of(new Trial<>(kernel, () -> kernel.execute(range).get(target)));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        SharedArray target = rig.share(sums);
        return inTurn(rig, rig.build("groupsum.cl").line("groupsum", sums.length * (rig.isGpu() ? 8 : 1), GROUP,
                rig.share(values).upload(), target), List.of(), target);
    }
}
