package dev.bytelift.internal.launch;

import java.nio.ByteBuffer;

/** The native half of the launch path. {@link ArrayTable} and {@link Request} lay out its long arrays. */
final class NativeRuntime {
    private NativeRuntime() {
    }

    static native int deviceCount();

    static native DeviceFacts deviceFacts(int device);

    static native DeviceCounters deviceCounters(int device);

    static native long allocatePageLocked(int device, int bytes);

    static native ByteBuffer viewPageLocked(long memory);

    static native void freePageLocked(long memory);

    /** {@code rowEnds} is null unless the array is rows, which then travel as an {@code Object[]}. */
    static native long createResident(long[] rowEnds);

    static native void splitRows(long resident, long[] rows, long[] ends);

    static native void await(Object[] arrays, long[] table);

    static native boolean hasUnfetchedResults(long resident);

    /** Returns the bytes uploaded. {@code ranges} has a first byte and an end for each array. */
    static native long put(int device, Object[] arrays, long[] table, long[] ranges, boolean zeroCopy);

    /** Returns the bytes downloaded. */
    static native long get(Object[] arrays, long[] table, long[] ranges, boolean zeroCopy);

    static native void discard(Object[] arrays, long[] table, long[] ranges);

    static native void discardClean(Object[] arrays, long[] table);

    static native long createKernel(long translation, String name, byte[] cacheFolder, boolean mayFlushDenormals);

    /** With a negative variant, the source that has every check. */
    static native String source(long kernel, int device, int variant);

    static native KernelLimits limits(long kernel, int device, long[] inputs) throws Refusal;

    /** Fills in {@code result} and returns the kernel's failure, or null. Passing the length saves a JNI call. */
    static native long[] launch(long kernel, long[] request, int length, Object[] arrays, Progress progress,
            long[] result) throws Refusal;

    static native long capture(long kernel, long[] request, int length, Object[] arrays, boolean isNext)
            throws Refusal;

    static native long[] runCaptured(long launch, Object[] arrays, Progress progress, long[] result) throws Refusal;

    static native void freeCaptured(long launch);

    static native long createTimer();

    /** Waits for the last queued launch that was given the timer. */
    static native long awaitKernelNanos(long timer);
}
