package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.Profile;
import dev.bytelift.Transfers;
import dev.bytelift.internal.profile.Sizes;
import java.util.Locale;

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

    /** Leaves out the steps that the launch did without. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(device.getName()).append(": kernel ").append(millis(kernelNanos));
        if (localWidth > 0) {
            text.append(" in groups of ").append(localWidth);
            text.append(localHeight > 1 || localDepth > 1 ? "x" + localHeight : "");
            text.append(localDepth > 1 ? "x" + localDepth : "");
        }
        return text + step("translate", translateNanos, 0) + step("build", buildNanos, 0)
                + step("upload", uploadNanos, transfers.uploadedBytes())
                + step("download", downloadNanos, transfers.downloadedBytes())
                + (handedOverItems > 0 ? ", " + handedOverItems + " handed over to JVM threads" : "")
                + (isTuning ? ", still tuning" : "");
    }

    private static String step(String name, long nanos, long bytes) {
        String amounts = (bytes > 0 ? " " + Sizes.of(bytes) : "") + (bytes > 0 && nanos > 0 ? " in" : "")
                + (nanos > 0 ? " " + millis(nanos) : "");
        return amounts.isEmpty() ? "" : ", " + name + amounts;
    }

    private static String millis(long nanos) {
        return String.format(Locale.ROOT, "%.3f ms", nanos / 1e6);
    }
}
