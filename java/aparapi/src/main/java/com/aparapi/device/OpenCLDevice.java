package com.aparapi.device;

import com.aparapi.internal.opencl.OpenCLPlatform;
import com.aparapi.opencl.OpenCL;
import dev.bytelift.internal.launch.Devices;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** An OpenCL device. Its id is its index among Bytelift's devices, plus one. */
public class OpenCLDevice extends Device {
    private static volatile IOpenCLDeviceConfigurator configurator;

    private final OpenCLPlatform platform;
    private final long deviceId;
    private final AtomicBoolean isBeingConfigured = new AtomicBoolean();
    private String name;
    private int maxComputeUnits;
    private long localMemSize;
    private long globalMemSize;
    private long maxMemAllocSize;
    private boolean sharedMemory = true;

    /** Returns the device to use, or null to pass over the one offered. */
    public interface DeviceSelector {
        OpenCLDevice select(OpenCLDevice device);
    }

    /** Returns the better of two devices. */
    public interface DeviceComparitor {
        OpenCLDevice select(OpenCLDevice best, OpenCLDevice candidate);
    }

    public OpenCLDevice(OpenCLPlatform platform, long deviceId, TYPE kind) {
        this.platform = platform;
        this.deviceId = deviceId;
        type = kind;
    }

    /** Sets what {@link #configure} applies. Devices are configured when they are discovered. */
    public static void setConfigurator(IOpenCLDeviceConfigurator deviceConfigurator) {
        configurator = deviceConfigurator;
    }

    /** Returns the devices of a type, or all of them for null. */
    public static List<OpenCLDevice> listDevices(TYPE wanted) {
        List<OpenCLDevice> devices = new ArrayList<>();
        for (OpenCLPlatform each : new OpenCLPlatform().getOpenCLPlatforms()) {
            for (OpenCLDevice device : each.getOpenCLDevices()) {
                if (wanted == null || device.getType() == wanted) {
                    devices.add(device);
                }
            }
        }
        return devices;
    }

    public static OpenCLDevice select(DeviceSelector selector) {
        for (OpenCLDevice device : listDevices(null)) {
            OpenCLDevice selected = selector.select(device);
            if (selected != null) {
                return selected;
            }
        }
        return null;
    }

    public static OpenCLDevice select(DeviceComparitor comparitor) {
        return select(comparitor, null);
    }

    public static OpenCLDevice select(DeviceComparitor comparitor, TYPE wanted) {
        OpenCLDevice best = null;
        for (OpenCLDevice device : listDevices(wanted)) {
            best = best == null ? device : comparitor.select(best, device);
        }
        return best;
    }

    /** Does nothing while the configurator is at work on this device, so that it may call this itself. */
    public void configure() {
        IOpenCLDeviceConfigurator current = configurator;
        if (current != null && isBeingConfigured.compareAndSet(false, true)) {
            try {
                current.configure(this);
            } finally {
                isBeingConfigured.set(false);
            }
        }
    }

    public OpenCLPlatform getOpenCLPlatform() {
        return platform;
    }

    @Override
    public long getDeviceId() {
        return deviceId;
    }

    public String getName() {
        return name;
    }

    public void setName(String deviceName) {
        name = deviceName;
    }

    public int getMaxComputeUnits() {
        return maxComputeUnits;
    }

    public void setMaxComputeUnits(int count) {
        maxComputeUnits = count;
    }

    public long getLocalMemSize() {
        return localMemSize;
    }

    public void setLocalMemSize(long bytes) {
        localMemSize = bytes;
    }

    public long getGlobalMemSize() {
        return globalMemSize;
    }

    public void setGlobalMemSize(long bytes) {
        globalMemSize = bytes;
    }

    public long getMaxMemAllocSize() {
        return maxMemAllocSize;
    }

    public void setMaxMemAllocSize(long bytes) {
        maxMemAllocSize = bytes;
    }

    public void setMaxWorkItemSize(int dimension, int size) {
        maxWorkItemSize[dimension] = size;
    }

    public boolean isSharedMemory() {
        return sharedMemory;
    }

    /** With false, arrays are copied even where the device could work on the host's memory. */
    public void setSharedMemory(boolean shared) {
        sharedMemory = shared;
        List<dev.bytelift.Device> all = dev.bytelift.Device.all();
        if (deviceId >= 1 && deviceId <= all.size()) {
            Devices.setZeroCopy(all.get((int) deviceId - 1), shared);
        }
    }

    /** The first word of the platform's name, and the type. */
    @Override
    public String getShortDescription() {
        return platform.getName().split("[\\s(]", 2)[0] + "<" + type + ">";
    }

    /** Takes the source from the annotations of the interface, or else from those of its methods. */
    public <T extends OpenCL<T>> T bind(Class<T> kernels) {
        return bind(kernels, AnnotatedSource.of(kernels));
    }

    /** Builds the source and checks each method against its kernel, as {@link dev.bytelift.OpenCL} does. */
    public <T extends OpenCL<T>> T bind(Class<T> kernels, String source) {
        List<dev.bytelift.Device> all = dev.bytelift.Device.all();
        if (deviceId < 1 || deviceId > all.size()) {
            throw new IllegalArgumentException("device " + deviceId + " is none of those that listDevices gives");
        }
        return BoundKernels.bind(kernels, source == null ? AnnotatedSource.of(kernels) : source,
                all.get((int) deviceId - 1));
    }

    public <T extends OpenCL<T>> T bind(Class<T> kernels, InputStream source) {
        return bind(kernels, AnnotatedSource.read(source));
    }

    @Override
    public String toString() {
        return "Device " + deviceId
                + "\n  vendor = " + platform.getVendor()
                + "\n  type:" + type
                + "\n  maxComputeUnits=" + maxComputeUnits
                + "\n  maxWorkItemDimensions=" + maxWorkItemDimensions
                + "\n  maxWorkItemSizes=" + Arrays.toString(maxWorkItemSize).replace('[', '{').replace(']', '}')
                + "\n  maxWorkWorkGroupSize=" + maxWorkGroupSize
                + "\n  globalMemSize=" + globalMemSize
                + "\n  localMemSize=" + localMemSize;
    }
}
