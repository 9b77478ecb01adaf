package dev.bytelift.tests.algorithms;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Seeded inputs. */
final class Data {
    private static final double[] SPECIAL = {Double.NaN, Double.longBitsToDouble(0xfff8000000000000L), 0.0, -0.0,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Float.MIN_VALUE, -Float.MIN_VALUE, Float.MAX_VALUE};

    private Data() {
    }

    static int[] ints(int size) {
        return new SplittableRandom(size).ints(size).toArray();
    }

    static int[] ints(int size, int bound) {
        return new SplittableRandom(size).ints(size, 0, bound).toArray();
    }

    static long[] longs(int size) {
        return new SplittableRandom(size).longs(size).toArray();
    }

    static double[] doubles(int size) {
        return new SplittableRandom(size).doubles(size, -1, 1).toArray();
    }

    static float[] floats(int size) {
        return toFloats(doubles(size));
    }

    /** Every seventh is a NaN of either sign, a zero, an infinity or another extreme. */
    static double[] doublesWithSpecials(int size) {
        double[] values = doubles(size);
        for (int index = 3; index < size; index += 7) {
            values[index] = SPECIAL[index % SPECIAL.length];
        }
        return values;
    }

    static float[] toFloats(double[] values) {
        float[] floats = new float[values.length];
        for (int index = 0; index < floats.length; index++) {
            floats[index] = (float) values[index];
        }
        return floats;
    }

    /** Composes maps x -> ax + b, with a in the high half: associative, and not commutative. */
    static long compose(long first, long second) {
        int factor = (int) (second >> 32);
        return (long) ((int) (first >> 32) * factor) << 32 | (int) first * factor + (int) second & 0xffffffffL;
    }

    /** Odd factors, so that no product forgets its first terms. */
    static long[] maps(int size) {
        return Arrays.stream(longs(size)).map(bits -> bits | 1L << 32).toArray();
    }
}
