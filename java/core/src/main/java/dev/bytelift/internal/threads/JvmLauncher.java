package dev.bytelift.internal.threads;

/** Runs kernels on JVM threads. */
public final class JvmLauncher {
    /** The largest group that runs on JVM threads. */
    public static final int MAX_GROUP_SIZE = 1024;

    private JvmLauncher() {
    }

    /** Runs a kernel. The sizes have one to three elements; localSize and control may be null. */
    public static void run(Object receiver, String method, int[] globalSize, int[] localSize, int passes,
            PassControl control) {
        throw new UnsupportedOperationException();
    }
}
