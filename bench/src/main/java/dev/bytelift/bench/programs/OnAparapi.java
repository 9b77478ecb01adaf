package dev.bytelift.bench.programs;

import com.aparapi.Range;
import com.aparapi.device.Device;
import java.util.HashMap;
import java.util.Map;

/** Runs a program with Aparapi in explicit mode. */
public final class OnAparapi extends OnDevice {
    /** Aparapi's default group of 1024 is more than NVIDIA's driver allows, and it then leaves the GPU. */
    private static final int[][] GROUPS = {{256}, {32, 8}, {32, 8, 1}};

    private final Device device;
    private final Map<dev.bytelift.Range, Range> ranges = new HashMap<>();

    public OnAparapi(Program program, Device device) {
        super(program);
        this.device = device;
        program.setExplicit(true);
    }

    @Override
    void launch(Launch launch) {
        program.prepare(launch);
        program.execute(ranges.computeIfAbsent(launch.range(), this::withGroups));
        if (!program.isRunningCL() || !device.equals(program.getTargetDevice())) {
            throw new IllegalStateException("Aparapi left the device");
        }
    }

    private Range withGroups(dev.bytelift.Range range) {
        int width = range.getGlobalSize(0);
        int height = range.getGlobalSize(1);
        return switch (range.getDims()) {
            case 1 -> Range.create(device, width, group(range, 0));
            case 2 -> Range.create2D(device, width, height, group(range, 0), group(range, 1));
            default -> Range.create3D(device, width, height, range.getGlobalSize(2), group(range, 0), group(range, 1),
                    group(range, 2));
        };
    }

    private static int group(dev.bytelift.Range range, int dimension) {
        int given = range.getLocalSize(dimension);
        int divisor = Integer.lowestOneBit(range.getGlobalSize(dimension));
        return given > 0 ? given : Math.min(GROUPS[range.getDims() - 1][dimension], divisor);
    }

    @Override
    void put(Object array) {
        if (array instanceof float[] floats) {
            program.put(floats);
        } else if (array instanceof double[] doubles) {
            program.put(doubles);
        } else if (array instanceof int[] ints) {
            program.put(ints);
        } else {
            program.put((byte[]) array);
        }
    }

    @Override
    void get(Object array) {
        if (array instanceof float[] floats) {
            program.get(floats);
        } else if (array instanceof double[] doubles) {
            program.get(doubles);
        } else if (array instanceof int[] ints) {
            program.get(ints);
        } else {
            program.get((byte[]) array);
        }
    }

    @Override
    public void close() {
        program.dispose();
    }
}
