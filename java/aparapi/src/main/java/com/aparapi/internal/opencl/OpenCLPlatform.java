package com.aparapi.internal.opencl;

import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;
import dev.bytelift.internal.launch.DeviceFacts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An OpenCL driver and its devices. */
public class OpenCLPlatform {
    private static List<OpenCLPlatform> platforms;

    private final long platformId;
    private final String version;
    private final String vendor;
    private final String name;
    private final List<OpenCLDevice> devices = new ArrayList<>();

    /** Creates an empty platform, which serves to call {@link #getOpenCLPlatforms}. */
    public OpenCLPlatform() {
        this(0, "", "", "");
    }

    public OpenCLPlatform(long platformId, String version, String vendor, String name) {
        this.platformId = platformId;
        this.version = version;
        this.vendor = vendor;
        this.name = name;
    }

    /** Returns new objects for all platforms and devices, with the driver's limits and the current configurator. */
    public static List<OpenCLPlatform> getUncachedOpenCLPlatforms() {
        return configured(discover());
    }

    public List<OpenCLPlatform> getOpenCLPlatforms() {
        synchronized (OpenCLPlatform.class) {
            if (platforms == null) {
                // A configurator may itself list devices.
                platforms = discover();
                configured(platforms);
            }
            return new ArrayList<>(platforms);
        }
    }

    public void addOpenCLDevice(OpenCLDevice device) {
        devices.add(device);
    }

    public List<OpenCLDevice> getOpenCLDevices() {
        return devices;
    }

    public String getName() {
        return name;
    }

    public String getVersion() {
        return version;
    }

    public String getVendor() {
        return vendor;
    }

    @Override
    public String toString() {
        return "PlatformId " + platformId + "\nName:" + vendor + "\nVersion:" + version;
    }

    private static List<OpenCLPlatform> configured(List<OpenCLPlatform> found) {
        for (OpenCLPlatform platform : found) {
            for (OpenCLDevice device : platform.devices) {
                device.configure();
            }
        }
        return found;
    }

    private static List<OpenCLPlatform> discover() {
        Map<Integer, OpenCLPlatform> byIndex = new LinkedHashMap<>();
        for (dev.bytelift.Device device : dev.bytelift.Device.all()) {
            DeviceFacts facts = DeviceFacts.of(device);
            byIndex.putIfAbsent(facts.platformIndex(), new OpenCLPlatform(facts.platformIndex() + 1,
                    facts.platformVersion(), facts.platformVendor(), facts.platformName()));
            OpenCLPlatform platform = byIndex.get(facts.platformIndex());
            platform.addOpenCLDevice(describe(platform, facts));
        }
        return new ArrayList<>(byIndex.values());
    }

    private static OpenCLDevice describe(OpenCLPlatform platform, DeviceFacts facts) {
        Device.TYPE type = switch (facts.type()) {
            case GPU -> Device.TYPE.GPU;
            case CPU -> Device.TYPE.CPU;
            default -> Device.TYPE.ACC;
        };
        OpenCLDevice device = new OpenCLDevice(platform, facts.index() + 1, type);
        device.setName(facts.name());
        device.setMaxComputeUnits(facts.computeUnits());
        device.setMaxWorkGroupSize(facts.maxGroupSize());
        device.setMaxWorkItemDimensions(facts.maxItemSizes().length);
        device.setMaxWorkItemSize(facts.maxItemSizes().clone());
        device.setLocalMemSize(facts.localBytes());
        device.setGlobalMemSize(facts.globalBytes());
        device.setMaxMemAllocSize(facts.maxAllocationBytes());
        return device;
    }
}
