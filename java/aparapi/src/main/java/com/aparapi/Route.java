package com.aparapi;

import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.kernel.KernelPreferences;
import java.util.ArrayList;
import java.util.List;

/** The devices that one launch tries, in order. */
final class Route {
    private final Kernel kernel;
    private final List<Device> preferred;
    private final List<Device> devices = new ArrayList<>(4);
    private EXECUTION_MODE missingMode;

    /** {@code wanted} is the range's device, or null. A request for the JVM wins over one for OpenCL. */
    Route(Kernel kernel, Modes modes, Device wanted, KernelPreferences preferences) {
        this.kernel = kernel;
        EXECUTION_MODE mode = modes.requested();
        boolean modeIsJava = mode == EXECUTION_MODE.JTP || mode == EXECUTION_MODE.SEQ;
        if (modeIsJava || wanted instanceof JavaDevice) {
            // Not looking at the preferences leaves OpenCL unloaded.
            preferred = List.of();
            boolean rangeDecides = !modeIsJava || wanted == JavaDevice.SEQUENTIAL;
            add(rangeDecides ? wanted : javaDevice(mode));
        } else {
            preferred = preferences.devicesToTry();
            addOpenClFirst(modes, wanted);
        }
        if (!devices.contains(JavaDevice.THREAD_POOL)) {
            devices.add(JavaDevice.THREAD_POOL);
        }
    }

    /** The last one is never refused. */
    List<Device> devices() {
        return devices;
    }

    /** The mode that was asked for if this machine has no device for it, else null. */
    EXECUTION_MODE missingMode() {
        return missingMode;
    }

    private void addOpenClFirst(Modes modes, Device wanted) {
        if (wanted != null) {
            add(wanted);
        } else if (modes.requested().isOpenCL()) {
            addMode(modes.requested());
            missingMode = devices.isEmpty() ? modes.requested() : null;
        }
        if (modes.requested().isOpenCL()) {
            for (EXECUTION_MODE mode : modes.later()) {
                addMode(mode);
            }
        }
        for (Device device : preferred) {
            add(device);
        }
    }

    private void addMode(EXECUTION_MODE mode) {
        Device.TYPE type = Modes.typeOf(mode);
        if (mode.isOpenCL()) {
            for (Device device : preferred) {
                if (device.getType() == type) {
                    add(device);
                }
            }
            for (Device device : OpenCLDevice.listDevices(type)) {
                add(device);
            }
        } else if (type != null) {
            add(javaDevice(mode));
        }
    }

    private void add(Device device) {
        if (!devices.contains(device) && kernel.isAllowDevice(device)
                && (device != JavaDevice.ALTERNATIVE_ALGORITHM || kernel.hasFallbackAlgorithm())) {
            devices.add(device);
        }
    }

    private static Device javaDevice(EXECUTION_MODE mode) {
        return mode == EXECUTION_MODE.SEQ ? JavaDevice.SEQUENTIAL : JavaDevice.THREAD_POOL;
    }
}
