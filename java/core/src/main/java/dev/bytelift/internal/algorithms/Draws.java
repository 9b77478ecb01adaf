package dev.bytelift.internal.algorithms;

import dev.bytelift.internal.FloatMath;

/** Turns random bits into numbers, in the same way for single draws and for whole arrays. */
public final class Draws {
    private Draws() {
    }

    public static float uniform(int bits) {
        return (bits >>> 8) * 0x1p-24f;
    }

    public static double uniform(long bits) {
        return (bits >>> 11) * 0x1p-53;
    }

    /** By Box and Muller's method, which has no loop for work items to diverge in. */
    public static float gaussian(int radiusBits, int angleBits) {
        float nonZero = ((radiusBits >>> 1) + 0.5f) * 0x1p-31f;
        float radius = (float) Math.sqrt(-2 * FloatMath.log(nonZero));
        return radius * FloatMath.cos((float) (2 * Math.PI) * uniform(angleBits));
    }

    public static double gaussian(long radiusBits, long angleBits) {
        return Math.sqrt(-2 * Math.log(1 - uniform(radiusBits))) * Math.cos(2 * Math.PI * uniform(angleBits));
    }
}
