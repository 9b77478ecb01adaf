package dev.bytelift.library;

/** Methods of {@link java.util.Arrays}. The arrays keep the names that the JDK's null pointer messages give them. */
public final class ArraysMethods {
    private ArraysMethods() {
    }

    public static void fill(boolean[] a, boolean value) {
        for (int i = 0; i < a.length; i++) {
            a[i] = value;
        }
    }

    public static void fill(boolean[] a, int from, int to, boolean value) {
        checkRange(a.length, from, to);
        for (int i = from; i < to; i++) {
            a[i] = value;
        }
    }

    public static boolean[] copyOf(boolean[] original, int length) {
        int kept = Math.min(original.length, length);
        boolean[] copy = new boolean[length];
        for (int i = 0; i < kept; i++) {
            copy[i] = original[i];
        }
        return copy;
    }

    public static void fill(byte[] a, byte value) {
        for (int i = 0; i < a.length; i++) {
            a[i] = value;
        }
    }

    public static void fill(byte[] a, int from, int to, byte value) {
        checkRange(a.length, from, to);
        for (int i = from; i < to; i++) {
            a[i] = value;
        }
    }

    public static byte[] copyOf(byte[] original, int length) {
        int kept = Math.min(original.length, length);
        byte[] copy = new byte[length];
        for (int i = 0; i < kept; i++) {
            copy[i] = original[i];
        }
        return copy;
    }

    public static void fill(char[] a, char value) {
        for (int i = 0; i < a.length; i++) {
            a[i] = value;
        }
    }

    public static void fill(char[] a, int from, int to, char value) {
        checkRange(a.length, from, to);
        for (int i = from; i < to; i++) {
            a[i] = value;
        }
    }

    public static char[] copyOf(char[] original, int length) {
        int kept = Math.min(original.length, length);
        char[] copy = new char[length];
        for (int i = 0; i < kept; i++) {
            copy[i] = original[i];
        }
        return copy;
    }

    public static void fill(short[] a, short value) {
        for (int i = 0; i < a.length; i++) {
            a[i] = value;
        }
    }

    public static void fill(short[] a, int from, int to, short value) {
        checkRange(a.length, from, to);
        for (int i = from; i < to; i++) {
            a[i] = value;
        }
    }

    public static short[] copyOf(short[] original, int length) {
        int kept = Math.min(original.length, length);
        short[] copy = new short[length];
        for (int i = 0; i < kept; i++) {
            copy[i] = original[i];
        }
        return copy;
    }

    public static void fill(int[] a, int value) {
        for (int i = 0; i < a.length; i++) {
            a[i] = value;
        }
    }

    public static void fill(int[] a, int from, int to, int value) {
        checkRange(a.length, from, to);
        for (int i = from; i < to; i++) {
            a[i] = value;
        }
    }

    public static int[] copyOf(int[] original, int length) {
        int kept = Math.min(original.length, length);
        int[] copy = new int[length];
        for (int i = 0; i < kept; i++) {
            copy[i] = original[i];
        }
        return copy;
    }

    public static void fill(long[] a, long value) {
        for (int i = 0; i < a.length; i++) {
            a[i] = value;
        }
    }

    public static void fill(long[] a, int from, int to, long value) {
        checkRange(a.length, from, to);
        for (int i = from; i < to; i++) {
            a[i] = value;
        }
    }

    public static long[] copyOf(long[] original, int length) {
        int kept = Math.min(original.length, length);
        long[] copy = new long[length];
        for (int i = 0; i < kept; i++) {
            copy[i] = original[i];
        }
        return copy;
    }

    public static void fill(float[] a, float value) {
        for (int i = 0; i < a.length; i++) {
            a[i] = value;
        }
    }

    public static void fill(float[] a, int from, int to, float value) {
        checkRange(a.length, from, to);
        for (int i = from; i < to; i++) {
            a[i] = value;
        }
    }

    public static float[] copyOf(float[] original, int length) {
        int kept = Math.min(original.length, length);
        float[] copy = new float[length];
        for (int i = 0; i < kept; i++) {
            copy[i] = original[i];
        }
        return copy;
    }

    public static void fill(double[] a, double value) {
        for (int i = 0; i < a.length; i++) {
            a[i] = value;
        }
    }

    public static void fill(double[] a, int from, int to, double value) {
        checkRange(a.length, from, to);
        for (int i = from; i < to; i++) {
            a[i] = value;
        }
    }

    public static double[] copyOf(double[] original, int length) {
        int kept = Math.min(original.length, length);
        double[] copy = new double[length];
        for (int i = 0; i < kept; i++) {
            copy[i] = original[i];
        }
        return copy;
    }

    private static void checkRange(int length, int from, int to) {
        if (from > to) {
            throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
        }
        if (from < 0) {
            throw new ArrayIndexOutOfBoundsException(from);
        }
        if (to > length) {
            throw new ArrayIndexOutOfBoundsException(to);
        }
    }
}
