package com.aparapi;

/** The overloads of {@code put} and {@code get}. An array that is put goes up at the next launch that uses it. */
abstract class KernelTransfers extends KernelOperations {
    abstract Kernel putArray(Object array);

    abstract Kernel getArray(Object array);

    public Kernel put(boolean[] array) {
        return putArray(array);
    }

    public Kernel put(boolean[][] array) {
        return putArray(array);
    }

    public Kernel put(boolean[][][] array) {
        return putArray(array);
    }

    public Kernel put(byte[] array) {
        return putArray(array);
    }

    public Kernel put(byte[][] array) {
        return putArray(array);
    }

    public Kernel put(byte[][][] array) {
        return putArray(array);
    }

    public Kernel put(char[] array) {
        return putArray(array);
    }

    public Kernel put(char[][] array) {
        return putArray(array);
    }

    public Kernel put(char[][][] array) {
        return putArray(array);
    }

    public Kernel put(int[] array) {
        return putArray(array);
    }

    public Kernel put(int[][] array) {
        return putArray(array);
    }

    public Kernel put(int[][][] array) {
        return putArray(array);
    }

    public Kernel put(long[] array) {
        return putArray(array);
    }

    public Kernel put(long[][] array) {
        return putArray(array);
    }

    public Kernel put(long[][][] array) {
        return putArray(array);
    }

    public Kernel put(float[] array) {
        return putArray(array);
    }

    public Kernel put(float[][] array) {
        return putArray(array);
    }

    public Kernel put(float[][][] array) {
        return putArray(array);
    }

    public Kernel put(double[] array) {
        return putArray(array);
    }

    public Kernel put(double[][] array) {
        return putArray(array);
    }

    public Kernel put(double[][][] array) {
        return putArray(array);
    }

    public Kernel get(boolean[] array) {
        return getArray(array);
    }

    public Kernel get(boolean[][] array) {
        return getArray(array);
    }

    public Kernel get(boolean[][][] array) {
        return getArray(array);
    }

    public Kernel get(byte[] array) {
        return getArray(array);
    }

    public Kernel get(byte[][] array) {
        return getArray(array);
    }

    public Kernel get(byte[][][] array) {
        return getArray(array);
    }

    public Kernel get(char[] array) {
        return getArray(array);
    }

    public Kernel get(char[][] array) {
        return getArray(array);
    }

    public Kernel get(char[][][] array) {
        return getArray(array);
    }

    public Kernel get(int[] array) {
        return getArray(array);
    }

    public Kernel get(int[][] array) {
        return getArray(array);
    }

    public Kernel get(int[][][] array) {
        return getArray(array);
    }

    public Kernel get(long[] array) {
        return getArray(array);
    }

    public Kernel get(long[][] array) {
        return getArray(array);
    }

    public Kernel get(long[][][] array) {
        return getArray(array);
    }

    public Kernel get(float[] array) {
        return getArray(array);
    }

    public Kernel get(float[][] array) {
        return getArray(array);
    }

    public Kernel get(float[][][] array) {
        return getArray(array);
    }

    public Kernel get(double[] array) {
        return getArray(array);
    }

    public Kernel get(double[][] array) {
        return getArray(array);
    }

    public Kernel get(double[][][] array) {
        return getArray(array);
    }
}
