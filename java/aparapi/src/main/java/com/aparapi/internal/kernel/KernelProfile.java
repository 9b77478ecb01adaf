package com.aparapi.internal.kernel;

import com.aparapi.IProfileReportObserver;
import com.aparapi.Kernel;
import com.aparapi.device.Device;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The times of all instances of one kernel class, in milliseconds. */
public class KernelProfile {
    public static final double MILLION = 1_000_000.0;

    private static final int STAGE_COUNT = ProfilingEvent.values().length;

    private final Class<? extends Kernel> kernelClass;
    private final Map<Device, KernelDeviceProfile> devices = new LinkedHashMap<>();
    private volatile KernelDeviceProfile latest;
    private volatile IProfileReportObserver observer;

    public KernelProfile(Class<? extends Kernel> kernelClass) {
        this.kernelClass = kernelClass;
    }

    public double getLastExecutionTime() {
        return lastTimeUpTo(ProfilingEvent.EXECUTED);
    }

    public double getLastConversionTime() {
        return lastTimeUpTo(ProfilingEvent.PREPARE_EXECUTE);
    }

    public double getAccumulatedTotalTime() {
        double total = latest == null ? Double.NaN : 0;
        for (KernelDeviceProfile profile : getDeviceProfiles()) {
            total += profile.getCumulativeElapsedTimeAllGlobal();
        }
        return total;
    }

    public KernelDeviceProfile getLastDeviceProfile() {
        return latest;
    }

    public synchronized Collection<Device> getDevices() {
        return List.copyOf(devices.keySet());
    }

    public synchronized Collection<KernelDeviceProfile> getDeviceProfiles() {
        return List.copyOf(devices.values());
    }

    /** Returns null if the class has never run on the device. */
    public synchronized KernelDeviceProfile getDeviceProfile(Device device) {
        return devices.get(device);
    }

    public void setReportObserver(IProfileReportObserver reportObserver) {
        observer = reportObserver;
    }

    public IProfileReportObserver getReportObserver() {
        return observer;
    }

    /** Records a launch, whose total includes the other two times. This is not part of Aparapi's API. */
    public void addLaunch(Device device, long translateNanos, long buildNanos, long totalNanos) {
        long[] stages = new long[STAGE_COUNT];
        stages[ProfilingEvent.OPENCL_GENERATED.ordinal()] = translateNanos;
        stages[ProfilingEvent.OPENCL_COMPILED.ordinal()] = translateNanos + buildNanos;
        stages[ProfilingEvent.PREPARE_EXECUTE.ordinal()] = translateNanos + buildNanos;
        stages[ProfilingEvent.EXECUTED.ordinal()] = totalNanos;
        KernelDeviceProfile profile = profileFor(device);
        latest = profile;
        profile.add(stages);
    }

    private synchronized KernelDeviceProfile profileFor(Device device) {
        KernelDeviceProfile profile = devices.get(device);
        if (profile == null) {
            profile = new KernelDeviceProfile(this, kernelClass, device);
            devices.put(device, profile);
        }
        return profile;
    }

    private double lastTimeUpTo(ProfilingEvent stage) {
        KernelDeviceProfile profile = latest;
        return profile == null ? Double.NaN : profile.getElapsedTimeLastThread(0, stage.ordinal());
    }
}
