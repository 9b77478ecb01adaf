package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.host.Preloader;
import dev.bytelift.internal.threads.JvmLauncher;
import java.util.ArrayList;
import java.util.List;

/**
 * What a driver says about a device. Devices of one platform have the same {@code platformIndex}.
 *
 * @param busId as in {@code 0000:3b:00.0}, in lower case; empty if unknown
 * @param uuid in lower case; empty if unknown
 */
@Mirrors("NumberedDevice")
public record DeviceFacts(int index, Device.Type type, String name, String vendor, String driverVersion,
        int platformIndex, String platformName, String platformVendor, String platformVersion, int computeUnits,
        int clockMegahertz, int maxGroupSize, int[] maxItemSizes, long localBytes, long constantBytes, long globalBytes,
        long maxAllocationBytes, boolean sharesHostMemory, boolean floatDenormals, boolean exactFloatDivide,
        boolean doubles, boolean longAtomics, String busId, String uuid) {

    public static DeviceFacts of(Device device) {
        return device.getIndex() < 0 ? ofJvm() : NativeRuntime.deviceFacts(device.getIndex());
    }

    /** Of each OpenCL device, by index. */
    public static List<DeviceFacts> all() {
        List<DeviceFacts> all = new ArrayList<>();
        for (Device device : Device.all()) {
            all.add(of(device));
        }
        return all;
    }

    public static DeviceFacts ofJvm() {
        int group = JvmLauncher.MAX_GROUP_SIZE;
        long heap = Runtime.getRuntime().maxMemory();
        String vendor = System.getProperty("java.vendor");
        String version = System.getProperty("java.version");
        return new DeviceFacts(-1, Device.Type.JVM, "JVM threads", vendor, version, -1, "Java", vendor, version,
                Runtime.getRuntime().availableProcessors(), 0, group, new int[] {group, group, group}, heap, heap, heap,
                heap, true, true, true, true, true, "", "");
    }

    public static List<DeviceFacts> discover() {
        Preloader.start();
        List<DeviceFacts> found = new ArrayList<>();
        int count;
        // PoCL's start-up is not thread-safe. A literal is the one lock that copies in other class loaders share.
        synchronized ("dev.bytelift: discovery") {
            count = NativeLibrary.isAvailable() ? NativeRuntime.deviceCount() : 0;
        }
        for (int index = 0; index < count; index++) {
            found.add(NativeRuntime.deviceFacts(index));
        }
        return found;
    }
}
