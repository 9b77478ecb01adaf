package dev.bytelift.internal;

import java.util.concurrent.atomic.AtomicInteger;

/** The atomic operations that OpenCL has and AtomicInteger lacks. Each returns the old value. */
public final class AtomicCells {
    private AtomicCells() {
    }

    public static int min(AtomicInteger cell, int value) {
        int old;
        do {
            old = cell.get();
        } while (!cell.compareAndSet(old, Math.min(old, value)));
        return old;
    }

    public static int max(AtomicInteger cell, int value) {
        int old;
        do {
            old = cell.get();
        } while (!cell.compareAndSet(old, Math.max(old, value)));
        return old;
    }

    public static int and(AtomicInteger cell, int value) {
        int old;
        do {
            old = cell.get();
        } while (!cell.compareAndSet(old, old & value));
        return old;
    }

    public static int or(AtomicInteger cell, int value) {
        int old;
        do {
            old = cell.get();
        } while (!cell.compareAndSet(old, old | value));
        return old;
    }

    public static int xor(AtomicInteger cell, int value) {
        int old;
        do {
            old = cell.get();
        } while (!cell.compareAndSet(old, old ^ value));
        return old;
    }
}
