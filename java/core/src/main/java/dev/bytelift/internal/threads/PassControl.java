package dev.bytelift.internal.threads;

/** Follows the passes of a launch on JVM threads. It is called on the launching thread. */
@FunctionalInterface
public interface PassControl {
    /** Reports that {@code pass} is about to start. Returning false cancels it and all later passes. */
    boolean beginPass(int pass);
}
