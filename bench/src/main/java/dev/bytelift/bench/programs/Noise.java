package dev.bytelift.bench.programs;

import java.util.stream.IntStream;

/** Repeatable values that look random. Each depends on its index alone, so that all cores can fill an array. */
public final class Noise {
    private static final int BLOCK = 1 << 16;

    private interface Span {
        void fill(int from, int to);
    }

    private Noise() {
    }

    /** From 0 up to 1. */
    public static float at(int index, int seed) {
        int hash = (index + seed * 0x632be5ab) * 0x9e3779b1;
        return ((hash ^ hash >>> 15) * 0x85ebca6b >>> 8) * 0x1p-24f;
    }

    static float[] fill(float[] array, int seed) {
        inBlocks(array.length, (from, to) -> {
            for (int i = from; i < to; i++) {
                array[i] = 2 * at(i, seed) - 1;
            }
        });
        return array;
    }

    static double[] fill(double[] array, int seed) {
        inBlocks(array.length, (from, to) -> {
            for (int i = from; i < to; i++) {
                // The division fills the bits that a float lacks.
                array[i] = (2.0 * at(i, seed) - 1) / 1.1;
            }
        });
        return array;
    }

    static byte[] fill(byte[] array, int seed) {
        inBlocks(array.length, (from, to) -> {
            for (int i = from; i < to; i++) {
                array[i] = (byte) (at(i, seed) * 256);
            }
        });
        return array;
    }

    static int[] fill(int[] array, int seed, int bound) {
        inBlocks(array.length, (from, to) -> {
            for (int i = from; i < to; i++) {
                array[i] = (int) ((double) at(i, seed) * bound);
            }
        });
        return array;
    }

    private static void inBlocks(int length, Span span) {
        IntStream.rangeClosed(0, length / BLOCK).parallel()
                .forEach(block -> span.fill(block * BLOCK, Math.min((block + 1) * BLOCK, length)));
    }
}
