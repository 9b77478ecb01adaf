package com.aparapi.internal.opencl;

import dev.bytelift.Device;

/** Says whether OpenCL can be used. */
public class OpenCLLoader {
    public OpenCLLoader() {
    }

    public static boolean isOpenCLAvailable() {
        return !Device.all().isEmpty();
    }
}
