package dev.bytelift.tests.language.support;

import java.util.Arrays;
import java.util.Random;

/** Values at which arithmetic goes wrong, then random ones. The items 0 to PAIRS - 1 see every pair of them. */
public final class Edges {
    public static final int COUNT = 56;
    public static final int PAIRS = COUNT * COUNT;

    public static final int[] INTS = Arrays.copyOf(new int[] {0, 1, -1, 2, -2, 3, -3, 7, -7, 8, 31, 32, 33, 63, 64, 65,
        -32, 127, 128, -128, -129, 255, 256, 32767, 32768, -32768, 65535, 65536, 46341, 0xd800, 0xdc00, 0x10ffff,
        (1 << 24) + 1, 1 << 30, 0x55555555, Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE,
        Integer.MIN_VALUE + 1, -150, -1075}, COUNT);
    public static final long[] LONGS = Arrays.copyOf(new long[] {0, 1, -1, 2, -2, 3, -3, 7, -7, 31, 32, 63, 64, 65, -64,
        255, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31, -(1L << 31) - 1, (1L << 32) - 1, 1L << 32,
        -(1L << 32), (1L << 32) + 1, 3037000499L, 3037000500L, (1L << 53) + 1, -(1L << 53) - 1, 1L << 62,
        0x4000004000000001L, 0x7fffff4000000001L, 0x5555555555555555L, 0x0123456789abcdefL, Long.MAX_VALUE,
        Long.MAX_VALUE - 1, Long.MIN_VALUE, Long.MIN_VALUE + 1, (1 << 24) + 1, 10, -10}, COUNT);
    public static final float[] FLOATS = Arrays.copyOf(new float[] {0f, -0f, 1f, -1f, 0.5f, -0.5f, 1.5f, -1.5f, 2.5f,
        -2.5f, 3f, 0.1f, 0.49999997f, 1.0000001f, 127.9f, -128.9f, 255.5f, 32768.5f, 65504f, 65520f, 8388607.5f,
        8388609f, 16777216f, 2147483520f, 2147483648f, -2147483648f, -2147483904f, 0x1p63f, -0x1p63f, 1e30f, 1e-30f,
        6e-8f, 1e-40f, Float.MIN_VALUE, -Float.MIN_VALUE, Float.MIN_NORMAL, Float.MAX_VALUE, -Float.MAX_VALUE,
        Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY, Float.NaN}, COUNT);
    public static final double[] DOUBLES = Arrays.copyOf(new double[] {0d, -0d, 1, -1, 0.5, -0.5, 1.5, -1.5, 2.5, -2.5,
        3, 0.1, 0.49999999999999994, 1.0000000000000002, 1 + 0x1p-24, -128.9, 65535.5, 2147483647.5, 2147483648d,
        -2147483648.5, -2147483649d, 4503599627370495.5, 4503599627370497d, 0x1p63, -0x1p63, 0x1.fffffffffffffp62,
        3.4028235677973366e38, 7.1e-46, 1e-40, 1e300, 1e-300, 1e-310, Math.PI, Double.MIN_VALUE, -Double.MIN_VALUE,
        Double.MIN_NORMAL, Double.MAX_VALUE, -Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
        Double.NaN}, COUNT);

    private static final int CHOSEN = 41;

    static {
        Random random = new Random(1);
        for (int i = CHOSEN; i < COUNT; i++) {
            INTS[i] = random.nextInt() >> random.nextInt(20);
            LONGS[i] = random.nextLong() >> random.nextInt(40);
            DOUBLES[i] = Math.scalb(random.nextGaussian(), random.nextInt(24) - 12);
            FLOATS[i] = (float) DOUBLES[i];
        }
    }

    private Edges() {
    }

    public static int intX(int item) {
        return INTS[item % COUNT];
    }

    public static int intY(int item) {
        return INTS[item / COUNT];
    }

    public static long longX(int item) {
        return LONGS[item % COUNT];
    }

    public static long longY(int item) {
        return LONGS[item / COUNT];
    }

    public static float floatX(int item) {
        return FLOATS[item % COUNT];
    }

    public static float floatY(int item) {
        return FLOATS[item / COUNT];
    }

    public static double doubleX(int item) {
        return DOUBLES[item % COUNT];
    }

    public static double doubleY(int item) {
        return DOUBLES[item / COUNT];
    }

    /** The same distinct-looking values below 1000 on every call. */
    public static int[] sample(int length) {
        return new Random(length).ints(length, 0, 1000).toArray();
    }
}
