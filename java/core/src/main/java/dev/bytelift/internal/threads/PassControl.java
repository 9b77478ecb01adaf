package dev.bytelift.internal.threads;

/** Follows the passes of a launch on JVM threads. */
@FunctionalInterface
public interface PassControl {
    /** Reports that {@code pass} is about to start. Returning false cancels it and all later passes. */
    boolean beginPass(int pass);

    /** Whether to leave the groups that have not begun. Unlike the other, this is called on any thread. */
    default boolean mustStop() {
        return false;
    }
}
