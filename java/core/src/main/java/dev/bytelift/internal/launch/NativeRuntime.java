package dev.bytelift.internal.launch;

import java.nio.ByteBuffer;

/** The native half of the launch path. The layouts of its long arrays are in {@link Request}. */
final class NativeRuntime {
    private NativeRuntime() {
    }

    static native int deviceCount();

    static native String[] deviceTexts(int device);

    static native long[] deviceNumbers(int device);

    static native long[] deviceCounters(int device);

    static native long allocatePageLocked(int device, int bytes);

    static native ByteBuffer viewPageLocked(long memory);

    static native void freePageLocked(long memory);

    static native void trim();
}
