package dev.bytelift.library;

import static dev.bytelift.library.SoftDoubles.fromFloat;
import static dev.bytelift.library.SoftDoubles.toFloat;

/**
 * Java's exact operations on floats, for devices that flush denormals or do not round quotients and roots correctly.
 * Here a float operator is the device's own, and gets only operands on which those faults do no harm.
 *
 * <p>The hard cases are done in double, which has enough digits for rounding twice to give the same bits (Figueroa,
 * "When is double rounding innocuous?", 1995).
 */
public final class SoftFloats {
    private static final int LEADING_BIT = 1 << 23;
    private static final int BIAS = 127;

    private SoftFloats() {
    }

    private static int biasedExponent(float a) {
        return Float.floatToRawIntBits(a) >>> 23 & 0xff;
    }

    private static int significand(float a) {
        return Float.floatToRawIntBits(a) & LEADING_BIT - 1 | LEADING_BIT;
    }

    private static boolean isNormal(int biasedExponent) {
        return biasedExponent > 0 & biasedExponent < 0xff;
    }

    private static boolean isZero(float a) {
        return Float.floatToRawIntBits(a) << 1 == 0;
    }

    /** One large term hides a denormal, and leaves no room for a denormal sum. */
    private static boolean addsExactly(float a, float b) {
        return Math.max(biasedExponent(a), biasedExponent(b)) >= BIAS - 100 | isZero(a) & isZero(b);
    }

    public static float add(float a, float b) {
        return addsExactly(a, b) ? a + b : toFloat(SoftDoubles.add(fromFloat(a), fromFloat(b)));
    }

    public static float subtract(float a, float b) {
        return addsExactly(a, b) ? a - b : toFloat(SoftDoubles.add(fromFloat(a), fromFloat(b) ^ SoftDoubles.SIGN));
    }

    public static float multiply(float a, float b) {
        int x = isZero(a) ? BIAS : biasedExponent(a);
        int y = isZero(b) ? BIAS : biasedExponent(b);
        return Math.min(x, y) > 0 & x + y > BIAS ? a * b : toFloat(SoftDoubles.multiply(fromFloat(a), fromFloat(b)));
    }

    /** The product is exact in double, so the sum is the only rounding. */
    public static float fma(float a, float b, float c) {
        long sum = SoftDoubles.sum(SoftDoubles.multiply(fromFloat(a), fromFloat(b)), fromFloat(c), true);
        return Float.intBitsToFloat((int) (sum >>> 32));
    }

    public static int compare(float a, float b, int unordered) {
        return SoftDoubles.compare(fromFloat(a), fromFloat(b), unordered);
    }

    public static float divide(float a, float b) {
        int shift = significand(a) < significand(b) ? 1 : 0;
        int exponent = biasedExponent(a) - biasedExponent(b) + BIAS - shift;
        if (!(isNormal(biasedExponent(a)) & isNormal(biasedExponent(b)) & isNormal(exponent))) {
            return divideInDouble(a, b);
        }
        int quotient = roundedQuotient(significand(a) << shift, significand(b), 1f / significand(b));
        int sign = (Float.floatToRawIntBits(a) ^ Float.floatToRawIntBits(b)) & Integer.MIN_VALUE;
        return Float.intBitsToFloat(sign | (exponent - 1 << 23) + quotient);
    }

    public static float divideInDouble(float a, float b) {
        return toFloat(SoftDoubles.divide(fromFloat(a), fromFloat(b)));
    }

    /** {@code x / y} in Q23. The inverse may be 16 ulps off: what is then left over still fits an int. */
    static int roundedQuotient(int x, int y, float inverse) {
        int quotient = (int) (x * 0x1p23f * inverse);
        quotient += (int) (((x << 23) - quotient * y) * inverse);
        int twiceTheRest = 2 * ((x << 23) - quotient * y);
        return quotient + (twiceTheRest > y ? 1 : 0) - (twiceTheRest < -y ? 1 : 0);
    }

    /**
     * For a divisor from 2^-20 to 2^40 whose correctly rounded inverse is known. The first step brings the quotient
     * within an ulp, and the second then rounds it correctly (Markstein, "Computation of elementary functions on the
     * IBM RISC System/6000 processor", 1990).
     */
    public static float divideByConstant(float a, float divisor, float inverse) {
        if (!(biasedExponent(a) >= BIAS - 60 & biasedExponent(a) < BIAS + 80 | isZero(a))) {
            return divideInDouble(a, divisor);
        }
        float quotient = a * inverse;
        quotient = Math.fma(Math.fma(quotient, divisor, -a), -inverse, quotient);
        return Math.fma(Math.fma(quotient, divisor, -a), -inverse, quotient);
    }

    public static float sqrt(float a) {
        if (!isNormal(biasedExponent(a)) | Float.floatToRawIntBits(a) < 0) {
            return toFloat(SoftDoubles.sqrt(fromFloat(a)));
        }
        int exponent = biasedExponent(a) + BIAS;
        int square = significand(a) << (exponent & 1);
        int root = roundedRoot(square, (float) Math.sqrt(square * 0x1p23f));
        return Float.intBitsToFloat(((exponent >> 1) - 1 << 23) + root);
    }

    /** The root of a number from 1 up to 4, both in Q23. The estimate may be 16 ulps off. */
    static int roundedRoot(int square, float estimate) {
        int root = (int) estimate;
        root += (int) (((square << 23) - root * root) / (estimate + estimate));
        int rest = (square << 23) - root * root;
        return root + (rest > root ? 1 : 0) - (rest <= -root ? 1 : 0);
    }
}
