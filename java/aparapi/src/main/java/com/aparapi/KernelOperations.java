package com.aparapi;

import dev.bytelift.Atomics;
import dev.bytelift.internal.AtomicCells;
import java.util.concurrent.atomic.AtomicInteger;

/** The comparisons, bit counts and atomic operations that kernels inherit. Each atomic one returns the old value. */
abstract class KernelOperations extends KernelMath {
    protected int abs(int x) {
        return Math.abs(x);
    }

    protected int min(int x, int y) {
        return Math.min(x, y);
    }

    protected int max(int x, int y) {
        return Math.max(x, y);
    }

    protected long abs(long x) {
        return Math.abs(x);
    }

    protected long min(long x, long y) {
        return Math.min(x, y);
    }

    protected long max(long x, long y) {
        return Math.max(x, y);
    }

    protected float abs(float x) {
        return Math.abs(x);
    }

    protected float min(float x, float y) {
        return Math.min(x, y);
    }

    protected float max(float x, float y) {
        return Math.max(x, y);
    }

    protected double abs(double x) {
        return Math.abs(x);
    }

    protected double min(double x, double y) {
        return Math.min(x, y);
    }

    protected double max(double x, double y) {
        return Math.max(x, y);
    }

    protected int popcount(int x) {
        return Integer.bitCount(x);
    }

    protected int clz(int x) {
        return Integer.numberOfLeadingZeros(x);
    }

    protected long popcount(long x) {
        return Long.bitCount(x);
    }

    protected long clz(long x) {
        return Long.numberOfLeadingZeros(x);
    }

    protected int atomicAdd(int[] array, int index, int value) {
        return Atomics.add(array, index, value);
    }

    protected final int atomicGet(AtomicInteger cell) {
        return cell.get();
    }

    protected final void atomicSet(AtomicInteger cell, int value) {
        cell.set(value);
    }

    protected final int atomicAdd(AtomicInteger cell, int value) {
        return cell.getAndAdd(value);
    }

    protected final int atomicSub(AtomicInteger cell, int value) {
        return cell.getAndAdd(-value);
    }

    protected final int atomicXchg(AtomicInteger cell, int value) {
        return cell.getAndSet(value);
    }

    protected final int atomicInc(AtomicInteger cell) {
        return cell.getAndIncrement();
    }

    protected final int atomicDec(AtomicInteger cell) {
        return cell.getAndDecrement();
    }

    protected final int atomicCmpXchg(AtomicInteger cell, int expected, int value) {
        return cell.compareAndExchange(expected, value);
    }

    protected final int atomicMin(AtomicInteger cell, int value) {
        return AtomicCells.min(cell, value);
    }

    protected final int atomicMax(AtomicInteger cell, int value) {
        return AtomicCells.max(cell, value);
    }

    protected final int atomicAnd(AtomicInteger cell, int value) {
        return AtomicCells.and(cell, value);
    }

    protected final int atomicOr(AtomicInteger cell, int value) {
        return AtomicCells.or(cell, value);
    }

    protected final int atomicXor(AtomicInteger cell, int value) {
        return AtomicCells.xor(cell, value);
    }
}
