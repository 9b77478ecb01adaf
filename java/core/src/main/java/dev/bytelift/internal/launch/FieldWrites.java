package dev.bytelift.internal.launch;

import java.util.concurrent.Semaphore;

/**
 * Lets one launch at a time write fields of host objects. Such a launch works on a copy of the fields from the moment
 * it is bound until it finishes, so two at once would lose updates, to a shared AtomicInteger for instance.
 */
final class FieldWrites {
    private static final Semaphore PERMIT = new Semaphore(1, true);
    private static volatile long finished;
    private static volatile boolean writerIsQueued;

    private FieldWrites() {
    }

    /** Call before binding. Waits for fields that an asynchronous launch will write. Returns a mark for acquire. */
    static long beforeBinding() {
        if (writerIsQueued) {
            PERMIT.acquireUninterruptibly();
            PERMIT.release();
        }
        return finished;
    }

    /** Returns whether a binding made since {@code mark} is still up to date. */
    static boolean acquire(long mark) {
        PERMIT.acquireUninterruptibly();
        return finished == mark;
    }

    /** The holder will go on after its caller has returned. */
    static void markQueued() {
        writerIsQueued = true;
    }

    static void release() {
        finished++;
        writerIsQueued = false;
        PERMIT.release();
    }
}
