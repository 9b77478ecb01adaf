package dev.bytelift.library;

/** The numeric methods of {@link Float} that are not intrinsics. */
public final class FloatMethods {
    private FloatMethods() {
    }

    public static boolean isNaN(float x) {
        return x != x;
    }

    public static boolean isInfinite(float x) {
        return Math.abs(x) == Float.POSITIVE_INFINITY;
    }

    public static boolean isFinite(float x) {
        return Math.abs(x) < Float.POSITIVE_INFINITY;
    }

    public static int floatToIntBits(float x) {
        return isNaN(x) ? 0x7fc00000 : Float.floatToRawIntBits(x);
    }

    public static int hashCode(float x) {
        return floatToIntBits(x);
    }

    public static int compare(float x, float y) {
        return IntegerMethods.compare(rank(x), rank(y));
    }

    /** An integer that sorts as x does, with -0.0 below 0.0 and NaN on top. */
    private static int rank(float x) {
        int bits = floatToIntBits(x);
        return bits < 0 ? bits ^ Integer.MAX_VALUE : bits;
    }

    public static float sum(float x, float y) {
        return x + y;
    }

    public static float min(float x, float y) {
        return Math.min(x, y);
    }

    public static float max(float x, float y) {
        return Math.max(x, y);
    }

    public static float float16ToFloat(short half) {
        int magnitude = half & 0x7fff;
        int normal = (magnitude << 13) + ((127 - 15) << 23);
        int subnormal = Float.floatToRawIntBits(magnitude * 0x1p-24f);
        int bits = magnitude >= 0x7c00 ? normal | 0x7f800000 : magnitude >= 0x400 ? normal : subnormal;
        return Float.intBitsToFloat(bits | half & Integer.MIN_VALUE);
    }

    public static short floatToFloat16(float x) {
        int bits = Float.floatToRawIntBits(x);
        int magnitude = bits & Integer.MAX_VALUE;
        int nan = 0x7e00 | magnitude >> 13 & 0x3ff;
        // Rounds to nearest, ties to even. A carry runs into the exponent, up to infinity.
        int normal = Math.min((magnitude - ((127 - 15) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13, 0x7c00);
        // Next to 0.5 a float's last place is 2^-24, as a subnormal half's is, so the addition does the rounding.
        int subnormal = Float.floatToRawIntBits(Math.abs(x) + 0.5f) - 0x3f000000;
        int half = isNaN(x) ? nan : Math.abs(x) >= 0x1p-14f ? normal : subnormal;
        return (short) (half | bits >> 16 & 0x8000);
    }
}
