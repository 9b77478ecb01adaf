package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.Profile;
import dev.bytelift.Transfers;

/** The profile of one launch. */
public record LaunchReport(Device device, int localWidth, int localHeight, int localDepth, long translateNanos,
        long buildNanos, long uploadNanos, long kernelNanos, long downloadNanos, Transfers transfers,
        boolean isTuning, long handedOverItems) implements Profile {
    LaunchReport withKernelNanos(long nanos) {
        return new LaunchReport(device, localWidth, localHeight, localDepth, translateNanos, buildNanos, uploadNanos,
                nanos, downloadNanos, transfers, isTuning, handedOverItems);
    }

    LaunchReport withHandedOver(long items) {
        return new LaunchReport(device, localWidth, localHeight, localDepth, translateNanos, buildNanos, uploadNanos,
                kernelNanos, downloadNanos, transfers, isTuning, items);
    }

    @Override
    public int localSize(int dimension) {
        return switch (dimension) {
            case 0 -> localWidth;
            case 1 -> localHeight;
            case 2 -> localDepth;
            default -> throw new IndexOutOfBoundsException(dimension);
        };
    }
}
