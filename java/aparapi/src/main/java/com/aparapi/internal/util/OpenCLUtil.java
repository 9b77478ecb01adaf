package com.aparapi.internal.util;

import com.aparapi.internal.opencl.OpenCLPlatform;
import java.util.List;

/** A shorthand for listing platforms. */
public class OpenCLUtil {
    public OpenCLUtil() {
    }

    public static List<OpenCLPlatform> getOpenCLPlatforms() {
        return new OpenCLPlatform().getOpenCLPlatforms();
    }
}
