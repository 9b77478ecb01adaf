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

    public static boolean equals(boolean[] a, boolean[] b) {
        if (a == null || b == null) {
            return a == b;
        }
        boolean differ = a.length != b.length;
        for (int i = 0; !differ && i < a.length; i++) {
            differ = a[i] != b[i];
        }
        return !differ;
    }

    public static int hashCode(boolean[] a) {
        int hash = a == null ? 0 : 1;
        for (int i = 0; a != null && i < a.length; i++) {
            hash = 31 * hash + BooleanMethods.hashCode(a[i]);
        }
        return hash;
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

    public static boolean equals(byte[] a, byte[] b) {
        if (a == null || b == null) {
            return a == b;
        }
        boolean differ = a.length != b.length;
        for (int i = 0; !differ && i < a.length; i++) {
            differ = a[i] != b[i];
        }
        return !differ;
    }

    public static int hashCode(byte[] a) {
        int hash = a == null ? 0 : 1;
        for (int i = 0; a != null && i < a.length; i++) {
            hash = 31 * hash + ByteMethods.hashCode(a[i]);
        }
        return hash;
    }

    public static void sort(byte[] a) {
        sort(a, 0, a.length);
    }

    public static void sort(byte[] a, int from, int to) {
        checkRange(a.length, from, to);
        for (int gap = firstGap(to - from); gap > 0; gap /= 3) {
            for (int i = from + gap; i < to; i++) {
                byte value = a[i];
                int at = i;
                for (; at - gap >= from && a[at - gap] > value; at -= gap) {
                    a[at] = a[at - gap];
                }
                a[at] = value;
            }
        }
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

    public static boolean equals(char[] a, char[] b) {
        if (a == null || b == null) {
            return a == b;
        }
        boolean differ = a.length != b.length;
        for (int i = 0; !differ && i < a.length; i++) {
            differ = a[i] != b[i];
        }
        return !differ;
    }

    public static int hashCode(char[] a) {
        int hash = a == null ? 0 : 1;
        for (int i = 0; a != null && i < a.length; i++) {
            hash = 31 * hash + CharacterMethods.hashCode(a[i]);
        }
        return hash;
    }

    public static void sort(char[] a) {
        sort(a, 0, a.length);
    }

    public static void sort(char[] a, int from, int to) {
        checkRange(a.length, from, to);
        for (int gap = firstGap(to - from); gap > 0; gap /= 3) {
            for (int i = from + gap; i < to; i++) {
                char value = a[i];
                int at = i;
                for (; at - gap >= from && a[at - gap] > value; at -= gap) {
                    a[at] = a[at - gap];
                }
                a[at] = value;
            }
        }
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

    public static boolean equals(short[] a, short[] b) {
        if (a == null || b == null) {
            return a == b;
        }
        boolean differ = a.length != b.length;
        for (int i = 0; !differ && i < a.length; i++) {
            differ = a[i] != b[i];
        }
        return !differ;
    }

    public static int hashCode(short[] a) {
        int hash = a == null ? 0 : 1;
        for (int i = 0; a != null && i < a.length; i++) {
            hash = 31 * hash + ShortMethods.hashCode(a[i]);
        }
        return hash;
    }

    public static void sort(short[] a) {
        sort(a, 0, a.length);
    }

    public static void sort(short[] a, int from, int to) {
        checkRange(a.length, from, to);
        for (int gap = firstGap(to - from); gap > 0; gap /= 3) {
            for (int i = from + gap; i < to; i++) {
                short value = a[i];
                int at = i;
                for (; at - gap >= from && a[at - gap] > value; at -= gap) {
                    a[at] = a[at - gap];
                }
                a[at] = value;
            }
        }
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

    public static boolean equals(int[] a, int[] b) {
        if (a == null || b == null) {
            return a == b;
        }
        boolean differ = a.length != b.length;
        for (int i = 0; !differ && i < a.length; i++) {
            differ = a[i] != b[i];
        }
        return !differ;
    }

    public static int hashCode(int[] a) {
        int hash = a == null ? 0 : 1;
        for (int i = 0; a != null && i < a.length; i++) {
            hash = 31 * hash + IntegerMethods.hashCode(a[i]);
        }
        return hash;
    }

    public static void sort(int[] a) {
        sort(a, 0, a.length);
    }

    public static void sort(int[] a, int from, int to) {
        checkRange(a.length, from, to);
        for (int gap = firstGap(to - from); gap > 0; gap /= 3) {
            for (int i = from + gap; i < to; i++) {
                int value = a[i];
                int at = i;
                for (; at - gap >= from && a[at - gap] > value; at -= gap) {
                    a[at] = a[at - gap];
                }
                a[at] = value;
            }
        }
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

    public static boolean equals(long[] a, long[] b) {
        if (a == null || b == null) {
            return a == b;
        }
        boolean differ = a.length != b.length;
        for (int i = 0; !differ && i < a.length; i++) {
            differ = a[i] != b[i];
        }
        return !differ;
    }

    public static int hashCode(long[] a) {
        int hash = a == null ? 0 : 1;
        for (int i = 0; a != null && i < a.length; i++) {
            hash = 31 * hash + LongMethods.hashCode(a[i]);
        }
        return hash;
    }

    public static void sort(long[] a) {
        sort(a, 0, a.length);
    }

    public static void sort(long[] a, int from, int to) {
        checkRange(a.length, from, to);
        for (int gap = firstGap(to - from); gap > 0; gap /= 3) {
            for (int i = from + gap; i < to; i++) {
                long value = a[i];
                int at = i;
                for (; at - gap >= from && a[at - gap] > value; at -= gap) {
                    a[at] = a[at - gap];
                }
                a[at] = value;
            }
        }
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

    public static boolean equals(float[] a, float[] b) {
        if (a == null || b == null) {
            return a == b;
        }
        boolean differ = a.length != b.length;
        for (int i = 0; !differ && i < a.length; i++) {
            differ = FloatMethods.compare(a[i], b[i]) != 0;
        }
        return !differ;
    }

    public static int hashCode(float[] a) {
        int hash = a == null ? 0 : 1;
        for (int i = 0; a != null && i < a.length; i++) {
            hash = 31 * hash + FloatMethods.hashCode(a[i]);
        }
        return hash;
    }

    public static void sort(float[] a) {
        sort(a, 0, a.length);
    }

    public static void sort(float[] a, int from, int to) {
        checkRange(a.length, from, to);
        for (int gap = firstGap(to - from); gap > 0; gap /= 3) {
            for (int i = from + gap; i < to; i++) {
                float value = a[i];
                int at = i;
                for (; at - gap >= from && FloatMethods.compare(a[at - gap], value) > 0; at -= gap) {
                    a[at] = a[at - gap];
                }
                a[at] = value;
            }
        }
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

    public static boolean equals(double[] a, double[] b) {
        if (a == null || b == null) {
            return a == b;
        }
        boolean differ = a.length != b.length;
        for (int i = 0; !differ && i < a.length; i++) {
            differ = DoubleMethods.compare(a[i], b[i]) != 0;
        }
        return !differ;
    }

    public static int hashCode(double[] a) {
        int hash = a == null ? 0 : 1;
        for (int i = 0; a != null && i < a.length; i++) {
            hash = 31 * hash + DoubleMethods.hashCode(a[i]);
        }
        return hash;
    }

    public static void sort(double[] a) {
        sort(a, 0, a.length);
    }

    public static void sort(double[] a, int from, int to) {
        checkRange(a.length, from, to);
        for (int gap = firstGap(to - from); gap > 0; gap /= 3) {
            for (int i = from + gap; i < to; i++) {
                double value = a[i];
                int at = i;
                for (; at - gap >= from && DoubleMethods.compare(a[at - gap], value) > 0; at -= gap) {
                    a[at] = a[at - gap];
                }
                a[at] = value;
            }
        }
    }

    /** Sorting is Shell's method with Knuth's gaps, which needs neither recursion nor memory. */
    private static int firstGap(int count) {
        int gap = 1;
        while (gap < count / 9) {
            gap = 3 * gap + 1;
        }
        return gap;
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
