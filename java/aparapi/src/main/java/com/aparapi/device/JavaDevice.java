package com.aparapi.device;

import com.aparapi.Range;
import java.util.Arrays;

/** A way to run kernels on the JVM. */
public class JavaDevice extends Device {
    public static final JavaDevice THREAD_POOL = new JavaDevice(TYPE.JTP, "Java Thread Pool", -3);
    public static final JavaDevice ALTERNATIVE_ALGORITHM = new JavaDevice(TYPE.ALT, "Java Alternative Algorithm", -2);
    public static final JavaDevice SEQUENTIAL = new JavaDevice(TYPE.SEQ, "Java Sequential", -1);

    private final String name;
    private final long id;

    private JavaDevice(TYPE kind, String name, long id) {
        this.name = name;
        this.id = id;
        type = kind;
        maxWorkGroupSize = Range.MAX_GROUP_SIZE;
        maxWorkItemDimensions = maxWorkItemSize.length;
        Arrays.fill(maxWorkItemSize, maxWorkGroupSize);
    }

    @Override
    public String getShortDescription() {
        return name;
    }

    @Override
    public long getDeviceId() {
        return id;
    }

    @Override
    public String toString() {
        return name;
    }
}
