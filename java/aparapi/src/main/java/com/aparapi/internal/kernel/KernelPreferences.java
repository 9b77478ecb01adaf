package com.aparapi.internal.kernel;

import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The devices that a kernel class tries, in order.
 *
 * <p>A device counts as failed while the class's latest attempt on it was refused. Launches still try it, because the
 * refusal may have come from one instance's data.
 */
public class KernelPreferences {
    private final KernelManager manager;
    private final Class<? extends Kernel> kernelClass;
    private final CopyOnWriteArrayList<Device> failed = new CopyOnWriteArrayList<>();
    /** Null while the manager's defaults apply. */
    private volatile List<Device> devices;

    /** A null class stands for the manager's defaults. */
    public KernelPreferences(KernelManager manager, Class<? extends Kernel> kernelClass) {
        this.manager = manager;
        this.kernelClass = kernelClass;
    }

    public Class<? extends Kernel> getKernelClass() {
        return kernelClass;
    }

    /** Returns the devices that have not failed and that {@code kernel}, if given, allows. */
    public List<Device> getPreferredDevices(Kernel kernel) {
        List<Device> usable = new ArrayList<>();
        for (Device device : devicesToTry()) {
            if (!failed.contains(device) && (kernel == null || kernel.isAllowDevice(device))) {
                usable.add(device);
            }
        }
        return usable;
    }

    public Device getPreferredDevice(Kernel kernel) {
        for (Device device : getPreferredDevices(kernel)) {
            if (device != JavaDevice.ALTERNATIVE_ALGORITHM || kernel != null && kernel.hasFallbackAlgorithm()) {
                return device;
            }
        }
        return null;
    }

    public boolean isDeviceAmongPreferredDevices(Device device) {
        return getPreferredDevices(null).contains(device);
    }

    public List<Device> getFailedDevices() {
        return new ArrayList<>(failed);
    }

    /** Returns all the devices, failed or not. This is not part of Aparapi's API. */
    public List<Device> devicesToTry() {
        List<Device> own = devices;
        if (own != null) {
            return own;
        }
        KernelPreferences defaults = manager.getDefaultPreferences();
        if (defaults != this) {
            return defaults.devicesToTry();
        }
        setDevices(manager.createDefaultPreferredDevices());
        return devices;
    }

    /** Records the outcome of an attempt. This is not part of Aparapi's API. */
    public void setFailed(Device device, boolean refused) {
        if (refused) {
            failed.addIfAbsent(device);
        } else {
            failed.remove(device);
        }
    }

    void setDevices(Collection<Device> preferred) {
        devices = List.copyOf(preferred);
        failed.clear();
    }
}
