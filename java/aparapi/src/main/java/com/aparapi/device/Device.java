package com.aparapi.device;

import com.aparapi.Range;
import com.aparapi.internal.kernel.KernelManager;

/** A place where kernels run. Its limits steer group sizes that are left open; they cannot raise the real ones. */
public abstract class Device implements Comparable<Device> {
    protected TYPE type = TYPE.UNKNOWN;
    protected int maxWorkGroupSize;
    protected int maxWorkItemDimensions;
    protected int[] maxWorkItemSize = {0, 0, 0};

    /** The kinds of device. A lower rank sorts first. */
    public enum TYPE {
        UNKNOWN(Integer.MAX_VALUE), GPU(2), CPU(3), JTP(5), SEQ(6), ACC(1), ALT(4);

        public final int rank;

        TYPE(int rank) {
            this.rank = rank;
        }
    }

    public Device() {
    }

    public static Device best() {
        return KernelManager.instance().bestDevice();
    }

    /** Returns the first of the default preferred devices that has this type, or null. */
    public static Device first(TYPE wanted) {
        for (Device device : KernelManager.instance().getDefaultPreferences().getPreferredDevices(null)) {
            if (device.getType() == wanted) {
                return device;
            }
        }
        return null;
    }

    public static Device bestGPU() {
        return first(TYPE.GPU);
    }

    public static Device bestACC() {
        return first(TYPE.ACC);
    }

    public static Device firstGPU() {
        return first(TYPE.GPU);
    }

    public static Device firstCPU() {
        return first(TYPE.CPU);
    }

    public abstract String getShortDescription();

    public abstract long getDeviceId();

    public TYPE getType() {
        return type;
    }

    public void setType(TYPE kind) {
        type = kind;
    }

    public int getMaxWorkItemDimensions() {
        return maxWorkItemDimensions;
    }

    public void setMaxWorkItemDimensions(int count) {
        maxWorkItemDimensions = count;
    }

    public int getMaxWorkGroupSize() {
        return maxWorkGroupSize;
    }

    public void setMaxWorkGroupSize(int size) {
        maxWorkGroupSize = size;
    }

    public int[] getMaxWorkItemSize() {
        return maxWorkItemSize;
    }

    public void setMaxWorkItemSize(int[] sizes) {
        maxWorkItemSize = sizes;
    }

    public Range createRange(int width) {
        return Range.create(this, width);
    }

    public Range createRange(int width, int localWidth) {
        return Range.create(this, width, localWidth);
    }

    public Range createRange2D(int width, int height) {
        return Range.create2D(this, width, height);
    }

    public Range createRange2D(int width, int height, int localWidth, int localHeight) {
        return Range.create2D(this, width, height, localWidth, localHeight);
    }

    public Range createRange3D(int width, int height, int depth) {
        return Range.create3D(this, width, height, depth);
    }

    public Range createRange3D(int width, int height, int depth, int localWidth, int localHeight, int localDepth) {
        return Range.create3D(this, width, height, depth, localWidth, localHeight, localDepth);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Device device && device.getDeviceId() == getDeviceId();
    }

    @Override
    public int hashCode() {
        return Long.hashCode(getDeviceId());
    }

    @Override
    public int compareTo(Device other) {
        return Integer.compare(type.rank, other.type.rank);
    }
}
