package dev.bytelift;

/**
 * What one launch did. Times are wall-clock nanoseconds. Small copies share one wait with the kernel and count towards
 * its time. Only Bytelift implements this interface.
 */
public interface Profile {
    /** {@return the device that ran the launch} */
    Device device();

    /**
     * {@return the size of a work group, or 0 if it was left to JVM threads}
     *
     * @param dimension 0, 1 or 2
     */
    int localSize(int dimension);

    /** {@return the time spent turning bytecode into OpenCL C} */
    long translateNanos();

    /** {@return the time that the driver spent compiling, or loading a cached program} */
    long buildNanos();

    /** {@return the time spent copying to the device} */
    long uploadNanos();

    /** {@return the time of all passes} */
    long kernelNanos();

    /** {@return the time spent copying from the device} */
    long downloadNanos();

    /** {@return the bytes that the launch copied} */
    Transfers transfers();

    /** {@return whether Bytelift is still looking for a faster way to run launches like this one} */
    boolean isTuning();

    /** {@return how many work items reached code that the device cannot run, and so ran on JVM threads} */
    default long handedOverItems() {
        return 0;
    }
}
