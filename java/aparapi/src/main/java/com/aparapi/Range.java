package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.internal.jni.RangeJNI;
import java.util.Arrays;
import java.util.StringJoiner;

/**
 * The work items of a launch, in one to three dimensions.
 *
 * <p>A group size that is left open is settled at launch. A kernel that cannot notice it gets whatever is fastest. Any
 * other gets the size that this range reports wherever the kernel allows it, since the program may have sized arrays by
 * it.
 */
public class Range extends RangeJNI {
    public static final int THREADS_PER_CORE = 16;
    public static final int MAX_OPENCL_GROUP_SIZE = 256;
    public static final int MAX_GROUP_SIZE =
            Math.max(Runtime.getRuntime().availableProcessors() * THREADS_PER_CORE, MAX_OPENCL_GROUP_SIZE);

    private final Device device;
    private int maxWorkGroupSize;
    private int[] maxWorkItemSize;
    /** Whether the local sizes are up to date. An open one is worked out only when somebody looks. */
    private boolean localIsKnown = true;
    private boolean localWasRead;
    private boolean limitsWereSet;

    public Range(Device device, int dims) {
        this.device = device;
        this.dims = dims;
        maxWorkGroupSize = device == null ? MAX_GROUP_SIZE : device.getMaxWorkGroupSize();
        maxWorkItemSize = device == null
                ? new int[] {MAX_GROUP_SIZE, MAX_GROUP_SIZE, MAX_GROUP_SIZE} : device.getMaxWorkItemSize();
    }

    public static Range create(int width) {
        return create((Device) null, width);
    }

    public static Range create(Device device, int width) {
        return open(device, 1, width, 1, 1);
    }

    public static Range create(int width, int localWidth) {
        return create((Device) null, width, localWidth);
    }

    public static Range create(Device device, int width, int localWidth) {
        return open(device, 1, width, 1, 1).withGroups(localWidth, 1, 1);
    }

    public static Range create2D(int width, int height) {
        return create2D((Device) null, width, height);
    }

    public static Range create2D(Device device, int width, int height) {
        return open(device, 2, width, height, 1);
    }

    public static Range create2D(int width, int height, int localWidth, int localHeight) {
        return create2D((Device) null, width, height, localWidth, localHeight);
    }

    public static Range create2D(Device device, int width, int height, int localWidth, int localHeight) {
        return open(device, 2, width, height, 1).withGroups(localWidth, localHeight, 1);
    }

    public static Range create3D(int width, int height, int depth) {
        return create3D((Device) null, width, height, depth);
    }

    public static Range create3D(Device device, int width, int height, int depth) {
        return open(device, 3, width, height, depth);
    }

    public static Range create3D(int width, int height, int depth, int localWidth, int localHeight, int localDepth) {
        return create3D((Device) null, width, height, depth, localWidth, localHeight, localDepth);
    }

    public static Range create3D(Device device, int width, int height, int depth, int localWidth, int localHeight,
            int localDepth) {
        return open(device, 3, width, height, depth).withGroups(localWidth, localHeight, localDepth);
    }

    private static Range open(Device device, int dims, int width, int height, int depth) {
        Range range = new Range(device, dims);
        range.globalSize_0 = width;
        range.globalSize_1 = height;
        range.globalSize_2 = depth;
        range.setLocalIsDerived(true);
        return range;
    }

    private Range withGroups(int width, int height, int depth) {
        localIsDerived = false;
        storeLocal(width, height, depth);
        valid = (long) width * height * depth <= maxWorkGroupSize;
        for (int dimension = 0; dimension < dims; dimension++) {
            int size = local(dimension);
            valid &= size > 0 && getGlobalSize(dimension) % size == 0
                    && (dimension >= maxWorkItemSize.length || size <= maxWorkItemSize[dimension]);
        }
        return this;
    }

    public Device getDevice() {
        return device;
    }

    public int getDims() {
        return dims;
    }

    public void setDims(int count) {
        dims = count;
    }

    public int getGlobalSize(int dimension) {
        return dimension == 0 ? globalSize_0 : dimension == 1 ? globalSize_1 : globalSize_2;
    }

    public synchronized int getLocalSize(int dimension) {
        localWasRead = true;
        return local(dimension);
    }

    public int getNumGroups(int dimension) {
        return getGlobalSize(dimension) / getLocalSize(dimension);
    }

    public int getWorkGroupSize() {
        return getLocalSize(0) * getLocalSize(1) * getLocalSize(2);
    }

    public int getGlobalSize_0() {
        return globalSize_0;
    }

    public void setGlobalSize_0(int size) {
        globalSize_0 = size;
        forgetOpenLocal();
    }

    public int getLocalSize_0() {
        return getLocalSize(0);
    }

    public void setLocalSize_0(int size) {
        setLocalIsDerived(false);
        localSize_0 = size;
    }

    public int getGlobalSize_1() {
        return globalSize_1;
    }

    public void setGlobalSize_1(int size) {
        globalSize_1 = size;
        forgetOpenLocal();
    }

    public int getLocalSize_1() {
        return getLocalSize(1);
    }

    public void setLocalSize_1(int size) {
        setLocalIsDerived(false);
        localSize_1 = size;
    }

    public int getGlobalSize_2() {
        return globalSize_2;
    }

    public void setGlobalSize_2(int size) {
        globalSize_2 = size;
        forgetOpenLocal();
    }

    public int getLocalSize_2() {
        return getLocalSize(2);
    }

    public void setLocalSize_2(int size) {
        setLocalIsDerived(false);
        localSize_2 = size;
    }

    public boolean isValid() {
        return valid;
    }

    public void setValid(boolean isValid) {
        valid = isValid;
    }

    public boolean isLocalIsDerived() {
        return localIsDerived;
    }

    public synchronized void setLocalIsDerived(boolean derived) {
        deriveLocal();
        localIsDerived = derived;
        forgetOpenLocal();
    }

    public int getMaxWorkGroupSize() {
        return maxWorkGroupSize;
    }

    public void setMaxWorkGroupSize(int size) {
        maxWorkGroupSize = size;
        limitsWereSet = true;
        forgetOpenLocal();
    }

    public int[] getMaxWorkItemSize() {
        return maxWorkItemSize;
    }

    public void setMaxWorkItemSize(int[] sizes) {
        maxWorkItemSize = sizes;
        limitsWereSet = true;
        forgetOpenLocal();
    }

    @Override
    public synchronized String toString() {
        StringJoiner global = new StringJoiner("x");
        StringJoiner local = new StringJoiner("x");
        for (int dimension = 0; dimension < dims; dimension++) {
            global.add(Integer.toString(getGlobalSize(dimension)));
            local.add(Integer.toString(local(dimension)));
        }
        String sizes = "global:" + global + " local:" + (localIsDerived ? "(derived)" : "") + local;
        return dims == 1 ? sizes : dims + "D(" + sizes + ")";
    }

    int[] globalSizes() {
        if (dims < 1 || dims > 3) {
            throw new IllegalArgumentException("a range has 1, 2 or 3 dimensions, not " + dims);
        }
        return Arrays.copyOf(new int[] {globalSize_0, globalSize_1, globalSize_2}, dims);
    }

    /** Returns the group size to ask for, or null if it is open and nothing depends on it. */
    synchronized int[] localSizes(boolean matters) {
        if (localIsDerived && !matters && !limitsWereSet) {
            return null;
        }
        return Arrays.copyOf(new int[] {local(0), local(1), local(2)}, dims);
    }

    /** Takes on the open size that a launch had to choose. Returns false if the program has already read another. */
    synchronized boolean adopt(int width, int height, int depth) {
        if (!localWasRead) {
            storeLocal(width, height, depth);
        }
        return localSize_0 == width && localSize_1 == height && localSize_2 == depth;
    }

    private int local(int dimension) {
        deriveLocal();
        return dimension == 0 ? localSize_0 : dimension == 1 ? localSize_1 : localSize_2;
    }

    private synchronized void forgetOpenLocal() {
        localIsKnown = !localIsDerived;
    }

    /** Kernels often allow less than their device does, so the size stays at one that nearly all accept. */
    private void deriveLocal() {
        if (!localIsKnown) {
            int limit = Math.min(maxWorkGroupSize, MAX_OPENCL_GROUP_SIZE);
            if (device instanceof JavaDevice) {
                int threads = device == JavaDevice.THREAD_POOL ? Runtime.getRuntime().availableProcessors() : 1;
                limit = Math.min(limit, threads);
            }
            int[] shape = GroupShapes.largest(new int[] {globalSize_0, globalSize_1, globalSize_2}, limit,
                    maxWorkItemSize);
            storeLocal(shape[0], shape[1], shape[2]);
        }
    }

    private void storeLocal(int width, int height, int depth) {
        localSize_0 = width;
        localSize_1 = height;
        localSize_2 = depth;
        localIsKnown = true;
    }
}
