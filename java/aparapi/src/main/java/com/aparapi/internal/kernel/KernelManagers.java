package com.aparapi.internal.kernel;

import com.aparapi.device.Device;
import java.util.List;

/** Managers that keep kernels on the JVM. */
public class KernelManagers {
    public static final KernelManager JTP_ONLY = only(Device.TYPE.JTP);
    public static final KernelManager SEQUENTIAL_ONLY = only(Device.TYPE.SEQ);

    public KernelManagers() {
    }

    private static KernelManager only(Device.TYPE type) {
        return new KernelManager() {
            @Override
            protected List<Device.TYPE> getPreferredDeviceTypes() {
                return List.of(type);
            }
        };
    }
}
