package com.aparapi.internal.kernel;

/** The values of {@code Kernel.getCurrentPass} and {@code Kernel.getCancelState}. */
public final class KernelRunner {
    public static final int PASS_ID_PREPARING_EXECUTION = -2;
    public static final int PASS_ID_COMPLETED_EXECUTION = -1;
    public static final int CANCEL_STATUS_FALSE = 0;
    public static final int CANCEL_STATUS_TRUE = 1;

    /** Has no effect; the property {@code bytelift.cache} governs the cache. */
    public static boolean BINARY_CACHING_DISABLED;

    private KernelRunner() {
    }
}
