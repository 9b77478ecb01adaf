package dev.bytelift;

import dev.bytelift.internal.algorithms.Loop;
import java.util.concurrent.CompletableFuture;

/**
 * IEEE 754 half-precision numbers, stored in shorts. The conversions of single values work on the host and inside
 * kernels, with the same bits. Those of arrays run on the default device, like the calls of {@link Parallel}.
 */
public final class Half {
    private static final int SIGN = 0x8000;
    private static final int INFINITY = 0x7c00;
    private static final int FRACTION = 0x3ff;
    private static final int QUIET = 0x200;
    private static final int LEAST_NORMAL = 0x400;
    /** How many more fraction bits a float has. */
    private static final int SHIFT = 13;
    // As a float's bits:
    private static final int FLOAT_INFINITY = 0x7f800000;
    private static final int BIAS_DIFFERENCE = 127 - 15 << 23;
    private static final int FLOAT_ONE_HALF = 0x3f000000;

    private Half() {
    }

    /**
     * {@return the nearest half, ties going to the even one} A value that is too large becomes infinite. A NaN keeps
     * its sign and the top of its payload.
     */
    public static short fromFloat(float value) {
        int bits = Float.floatToRawIntBits(value);
        int magnitude = bits & Integer.MAX_VALUE;
        int half;
        if (magnitude > FLOAT_INFINITY) {
            int payload = magnitude >> SHIFT & FRACTION;
            half = INFINITY | (payload == 0 ? QUIET : payload);
        } else if (magnitude >= BIAS_DIFFERENCE + (LEAST_NORMAL << SHIFT)) {
            int justUnderTie = (1 << SHIFT - 1) - 1;
            half = Math.min(magnitude - BIAS_DIFFERENCE + justUnderTie + (magnitude >> SHIFT & 1) >> SHIFT, INFINITY);
        } else {
            // Floats from 0.5 on are as far apart as subnormal halves, so the addition does the rounding.
            half = Float.floatToRawIntBits(Float.intBitsToFloat(magnitude) + 0.5f) - FLOAT_ONE_HALF;
        }
        return (short) (bits >> 16 & SIGN | half);
    }

    /** {@return the half's exact value} */
    public static float toFloat(short half) {
        int magnitude = half & SIGN - 1;
        int bits;
        if (magnitude >= INFINITY) {
            bits = FLOAT_INFINITY | magnitude << SHIFT;
        } else if (magnitude >= LEAST_NORMAL) {
            bits = (magnitude << SHIFT) + BIAS_DIFFERENCE;
        } else {
            bits = Float.floatToRawIntBits(magnitude * 0x1p-24f);
        }
        return Float.intBitsToFloat((half & SIGN) << 16 | bits);
    }

    /** Converts each of {@code values} into {@code halves}, which must be as long. */
    public static void fromFloats(float[] values, short[] halves) {
        Loop.toHalves(values, halves).run();
    }

    /** Starts {@link #fromFloats(float[], short[])}. */
    public static CompletableFuture<Void> fromFloatsAsync(float[] values, short[] halves) {
        return Loop.toHalves(values, halves).start();
    }

    /** Converts each of {@code halves} into {@code values}, which must be as long. */
    public static void toFloats(short[] halves, float[] values) {
        Loop.fromHalves(halves, values).run();
    }

    /** Starts {@link #toFloats(short[], float[])}. */
    public static CompletableFuture<Void> toFloatsAsync(short[] halves, float[] values) {
        return Loop.fromHalves(halves, values).start();
    }
}
