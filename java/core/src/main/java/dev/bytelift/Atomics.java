package dev.bytelift;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Atomic operations on array elements, in global or {@link Local} memory, on a device or on the JVM. Each returns the
 * value that the element had before. A bad index throws {@link ArrayIndexOutOfBoundsException}.
 */
public final class Atomics {
    private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle FLOATS = MethodHandles.arrayElementVarHandle(float[].class);
    private static final VarHandle DOUBLES = MethodHandles.arrayElementVarHandle(double[].class);

    private Atomics() {
    }

    /** Reads an element that other work items may be changing. */
    public static int get(int[] array, int index) {
        return (int) INTS.getVolatile(array, index);
    }

    /** Reads an element that other work items may be changing. */
    public static long get(long[] array, int index) {
        return (long) LONGS.getVolatile(array, index);
    }

    /** Reads an element that other work items may be changing. */
    public static float get(float[] array, int index) {
        return (float) FLOATS.getVolatile(array, index);
    }

    /** Reads an element that other work items may be changing. */
    public static double get(double[] array, int index) {
        return (double) DOUBLES.getVolatile(array, index);
    }

    /** Adds {@code value} to an element. */
    public static int add(int[] array, int index, int value) {
        return (int) INTS.getAndAdd(array, index, value);
    }

    /** Adds {@code value} to an element. */
    public static long add(long[] array, int index, long value) {
        return (long) LONGS.getAndAdd(array, index, value);
    }

    /** Adds {@code value} to an element. */
    public static float add(float[] array, int index, float value) {
        return (float) FLOATS.getAndAdd(array, index, value);
    }

    /** Adds {@code value} to an element. */
    public static double add(double[] array, int index, double value) {
        return (double) DOUBLES.getAndAdd(array, index, value);
    }

    /** Replaces an element by the {@code Math.min} of it and {@code value}. */
    public static int min(int[] array, int index, int value) {
        int old;
        do {
            old = get(array, index);
        } while (!INTS.weakCompareAndSet(array, index, old, Math.min(old, value)));
        return old;
    }

    /** Replaces an element by the {@code Math.min} of it and {@code value}. */
    public static long min(long[] array, int index, long value) {
        long old;
        do {
            old = get(array, index);
        } while (!LONGS.weakCompareAndSet(array, index, old, Math.min(old, value)));
        return old;
    }

    /** Replaces an element by the {@code Math.min} of it and {@code value}. */
    public static float min(float[] array, int index, float value) {
        float old;
        do {
            old = get(array, index);
        } while (!FLOATS.weakCompareAndSet(array, index, old, Math.min(old, value)));
        return old;
    }

    /** Replaces an element by the {@code Math.min} of it and {@code value}. */
    public static double min(double[] array, int index, double value) {
        double old;
        do {
            old = get(array, index);
        } while (!DOUBLES.weakCompareAndSet(array, index, old, Math.min(old, value)));
        return old;
    }

    /** Replaces an element by the {@code Math.max} of it and {@code value}. */
    public static int max(int[] array, int index, int value) {
        int old;
        do {
            old = get(array, index);
        } while (!INTS.weakCompareAndSet(array, index, old, Math.max(old, value)));
        return old;
    }

    /** Replaces an element by the {@code Math.max} of it and {@code value}. */
    public static long max(long[] array, int index, long value) {
        long old;
        do {
            old = get(array, index);
        } while (!LONGS.weakCompareAndSet(array, index, old, Math.max(old, value)));
        return old;
    }

    /** Replaces an element by the {@code Math.max} of it and {@code value}. */
    public static float max(float[] array, int index, float value) {
        float old;
        do {
            old = get(array, index);
        } while (!FLOATS.weakCompareAndSet(array, index, old, Math.max(old, value)));
        return old;
    }

    /** Replaces an element by the {@code Math.max} of it and {@code value}. */
    public static double max(double[] array, int index, double value) {
        double old;
        do {
            old = get(array, index);
        } while (!DOUBLES.weakCompareAndSet(array, index, old, Math.max(old, value)));
        return old;
    }

    /** Keeps only the bits of an element that are set in {@code value}. */
    public static int and(int[] array, int index, int value) {
        return (int) INTS.getAndBitwiseAnd(array, index, value);
    }

    /** Keeps only the bits of an element that are set in {@code value}. */
    public static long and(long[] array, int index, long value) {
        return (long) LONGS.getAndBitwiseAnd(array, index, value);
    }

    /** Sets the bits of an element that are set in {@code value}. */
    public static int or(int[] array, int index, int value) {
        return (int) INTS.getAndBitwiseOr(array, index, value);
    }

    /** Sets the bits of an element that are set in {@code value}. */
    public static long or(long[] array, int index, long value) {
        return (long) LONGS.getAndBitwiseOr(array, index, value);
    }

    /** Flips the bits of an element that are set in {@code value}. */
    public static int xor(int[] array, int index, int value) {
        return (int) INTS.getAndBitwiseXor(array, index, value);
    }

    /** Flips the bits of an element that are set in {@code value}. */
    public static long xor(long[] array, int index, long value) {
        return (long) LONGS.getAndBitwiseXor(array, index, value);
    }

    /** Replaces an element by {@code value}. */
    public static int exchange(int[] array, int index, int value) {
        return (int) INTS.getAndSet(array, index, value);
    }

    /** Replaces an element by {@code value}. */
    public static long exchange(long[] array, int index, long value) {
        return (long) LONGS.getAndSet(array, index, value);
    }

    /** Replaces an element by {@code value}. */
    public static float exchange(float[] array, int index, float value) {
        return (float) FLOATS.getAndSet(array, index, value);
    }

    /** Replaces an element by {@code value}. */
    public static double exchange(double[] array, int index, double value) {
        return (double) DOUBLES.getAndSet(array, index, value);
    }

    /** Replaces an element by {@code value} if it has the same bits as {@code expected}. */
    public static int compareAndExchange(int[] array, int index, int expected, int value) {
        return (int) INTS.compareAndExchange(array, index, expected, value);
    }

    /** Replaces an element by {@code value} if it has the same bits as {@code expected}. */
    public static long compareAndExchange(long[] array, int index, long expected, long value) {
        return (long) LONGS.compareAndExchange(array, index, expected, value);
    }

    /** Replaces an element by {@code value} if it has the same bits as {@code expected}. */
    public static float compareAndExchange(float[] array, int index, float expected, float value) {
        return (float) FLOATS.compareAndExchange(array, index, expected, value);
    }

    /** Replaces an element by {@code value} if it has the same bits as {@code expected}. */
    public static double compareAndExchange(double[] array, int index, double expected, double value) {
        return (double) DOUBLES.compareAndExchange(array, index, expected, value);
    }
}
