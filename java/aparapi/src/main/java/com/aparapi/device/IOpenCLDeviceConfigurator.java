package com.aparapi.device;

/** Adjusts each device as it is discovered. */
public interface IOpenCLDeviceConfigurator {
    void configure(OpenCLDevice device);
}
