package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Puts OpenCL devices in the order of preference. Several may be one card, shown by different drivers.
 *
 * <p>It has no lambdas, because linking the first would delay a program's first launch.
 */
public final class DeviceRanking {
    private DeviceRanking() {
    }

    /** All of them, the best first. Equals keep their order. */
    public static List<DeviceFacts> ranked(List<DeviceFacts> devices) {
        List<DeviceFacts> ranked = new ArrayList<>();
        List<int[]> scores = new ArrayList<>();
        for (DeviceFacts device : devices) {
            int[] score = score(device, devices);
            int place = 0;
            while (place < scores.size() && Arrays.compare(scores.get(place), score) >= 0) {
                place++;
            }
            ranked.add(place, device);
            scores.add(place, score);
        }
        return ranked;
    }

    /** Whether another of the devices is the same card under a better driver. */
    public static boolean hasBetterDriver(DeviceFacts device, List<DeviceFacts> devices) {
        for (DeviceFacts other : devices) {
            if (areOneCard(device, other) && Arrays.compare(driverScore(other), driverScore(device)) > 0) {
                return true;
            }
        }
        return false;
    }

    /** Devices of one driver are never one card: the partitions of a card share its bus id. */
    public static boolean areOneCard(DeviceFacts device, DeviceFacts other) {
        return device.index() == other.index() || device.platformIndex() != other.platformIndex()
                && (!device.busId().isEmpty() && device.busId().equals(other.busId())
                || !device.uuid().isEmpty() && device.uuid().equals(other.uuid()));
    }

    /** A simulator is far slower than JVM threads. */
    static boolean isSimulator(DeviceFacts device) {
        return device.name().contains("Oclgrind");
    }

    /** The most important criterion comes first. Compute units come last, because makers count unlike things. */
    private static int[] score(DeviceFacts device, List<DeviceFacts> devices) {
        // ROCm counts the units of an RDNA card in pairs.
        int units = 0;
        for (DeviceFacts other : devices) {
            units = areOneCard(device, other) ? Math.max(units, other.computeUnits()) : units;
        }
        boolean isIntegrated = device.type() == Device.Type.GPU && device.sharesHostMemory();
        return new int[] {isSimulator(device) ? 0 : 1, -device.type().ordinal(),
            hasBetterDriver(device, devices) ? 0 : 1, isIntegrated ? 0 : 1, arithmetic(device), units};
    }

    /** Of two drivers that can do as much, the maker's own is better. */
    private static int[] driverScore(DeviceFacts device) {
        return new int[] {arithmetic(device), device.vendor().equals(device.platformVendor()) ? 1 : 0, -device.index()};
    }

    /** What the hardware does as Java does, weighted by how many kernels need it. */
    private static int arithmetic(DeviceFacts device) {
        return (device.floatDenormals() ? 8 : 0) + (device.exactFloatDivide() ? 4 : 0) + (device.doubles() ? 2 : 0)
                + (device.longAtomics() ? 1 : 0);
    }
}
