package dev.bytelift.library;

import static dev.bytelift.library.FixedPoint.headroom;
import static dev.bytelift.library.FixedPoint.shiftSticky;
import static dev.bytelift.library.FixedPoint.sticky;

/** Java's exact operations on doubles, for devices that have none. A long holds the bits of each. */
public final class SoftDoubles {
    static final long SIGN = Long.MIN_VALUE;
    static final long INFINITY = 0x7ff0000000000000L;
    private static final long NAN = 0x7ff8000000000000L;
    private static final long ONE = 0x3ff0000000000000L;
    private static final long HALF = 0x3fe0000000000000L;
    private static final long LEADING_BIT = 1L << 52;

    private SoftDoubles() {
    }

    /** A finite magnitude is {@code significand(a) * 2^exponent(a)}. */
    static long significand(long a) {
        return a & LEADING_BIT - 1 | ((a & INFINITY) != 0 ? LEADING_BIT : 0);
    }

    static int exponent(long a) {
        return Math.max((int) (a >>> 52) & 0x7ff, 1) - 1075;
    }

    /** Unless it is zero, it is also {@code normal(a) * 2^scale(a)}, with bit 62 set. */
    static long normal(long a) {
        return significand(a) << headroom(significand(a));
    }

    static int scale(long a) {
        return exponent(a) - headroom(significand(a));
    }

    static long round(long significand, int exponent) {
        return FixedPoint.round(significand, exponent, 52, 1023);
    }

    private static long magnitude(long a) {
        return a & ~SIGN;
    }

    /** Zero, infinite or NaN. */
    private static boolean isSpecial(long a) {
        return magnitude(a) == 0 | magnitude(a) >= INFINITY;
    }

    private static boolean isUnordered(long a, long b) {
        return Math.max(magnitude(a), magnitude(b)) > INFINITY;
    }

    public static long add(long a, long b) {
        return sum(a, b, false);
    }

    /** The sum, rounded to a double, or else straight to a float, whose bits are then the high half. */
    static long sum(long a, long b, boolean isFloat) {
        long large = magnitude(a) < magnitude(b) ? b : a;
        long small = a ^ b ^ large;
        if (magnitude(large) >= INFINITY) {
            long special = (a ^ b) == SIGN ? NAN : large;
            return isFloat ? (long) toFloatBits(special) << 32 : special;
        }
        long aligned = shiftSticky(significand(small) << 9, exponent(large) - exponent(small));
        long total = (significand(large) << 9) + ((a ^ b) < 0 ? -aligned : aligned);
        int exponent = exponent(large) - 9;
        long bits = isFloat ? FixedPoint.round(total, exponent, 23, 127) << 32 : round(total, exponent);
        return (total == 0 ? a & b : large) & SIGN | bits;
    }

    public static long multiply(long a, long b) {
        long sign = (a ^ b) & SIGN;
        if (isSpecial(a) | isSpecial(b)) {
            long large = Math.max(magnitude(a), magnitude(b));
            boolean hasZero = Math.min(magnitude(a), magnitude(b)) == 0;
            return large < INFINITY ? sign : large > INFINITY | hasZero ? NAN : sign | INFINITY;
        }
        long product = Math.multiplyHigh(normal(a), normal(b)) | sticky(normal(a) * normal(b));
        return sign | round(product, scale(a) + scale(b) + 64);
    }

    public static long divide(long a, long b) {
        long sign = (a ^ b) & SIGN;
        if (isSpecial(a) | isSpecial(b)) {
            boolean isUndefined = isUnordered(a, b) | magnitude(a) == magnitude(b);
            return isUndefined ? NAN : magnitude(a) < magnitude(b) ? sign : sign | INFINITY;
        }
        return sign | round(FixedPoint.quotient(normal(a) >>> 8, normal(b) >>> 8), scale(a) - scale(b) - 62);
    }

    public static long sqrt(long a) {
        if (isSpecial(a) | a < 0) {
            return a < 0 & a != SIGN ? NAN : a;
        }
        int odd = scale(a) & 1;
        return round(FixedPoint.root(normal(a) >>> 10 - odd), (scale(a) >> 1) - 24);
    }

    public static long fma(long a, long b, long c) {
        if (isSpecial(a) | isSpecial(b)) {
            return add(multiply(a, b), c);
        }
        if (isSpecial(c)) {
            return magnitude(c) == 0 ? multiply(a, b) : c;
        }
        // Both terms take 124 or 125 of 128 bits. Whichever has the lower exponent moves to the right.
        long productHigh = Math.multiplyHigh(normal(a) >>> 1, normal(b));
        long productLow = (normal(a) >>> 1) * normal(b);
        int productExponent = scale(a) + 1 + scale(b);
        int addendExponent = scale(c) - 62;
        boolean productMoves = productExponent < addendExponent;
        int distance = Math.abs(productExponent - addendExponent);
        long movedHigh = productMoves ? productHigh : normal(c) >>> 2;
        long movedLow = productMoves ? productLow : 0;
        if (distance >= 64) {
            movedLow = shiftSticky(movedHigh, distance - 64) | sticky(movedLow);
            movedHigh = 0;
        } else if (distance > 0) {
            movedLow = movedHigh << 64 - distance | movedLow >>> distance | sticky(movedLow << 64 - distance);
            movedHigh >>>= distance;
        }
        if ((a ^ b ^ c) < 0) {
            movedHigh = negatedHigh(movedHigh, movedLow);
            movedLow = -movedLow;
        }
        long low = (productMoves ? 0 : productLow) + movedLow;
        long high = (productMoves ? normal(c) >>> 2 : productHigh) + movedHigh + carry(low, movedLow);
        long sign = ((productMoves ? c : a ^ b) ^ high) & SIGN;
        if (high < 0) {
            high = negatedHigh(high, low);
            low = -low;
        }
        int exponent = Math.max(productExponent, addendExponent) + 64 - headroom(high);
        return (high | low) == 0 ? 0 : sign | round(FixedPoint.leadingBits(high, low, headroom(high)), exponent);
    }

    private static long negatedHigh(long high, long low) {
        return -high - sticky(low);
    }

    /** Out of an unsigned sum. */
    static long carry(long sum, long term) {
        return (sum ^ SIGN) < (term ^ SIGN) ? 1 : 0;
    }

    public static long remainder(long a, long b) {
        return rest(a, b, false);
    }

    public static long ieeeRemainder(long a, long b) {
        return rest(a, b, true);
    }

    /** By long division, a bit at a time. */
    private static long rest(long a, long b, boolean isNearest) {
        if (isSpecial(a) | isSpecial(b)) {
            return isUnordered(a, b) | magnitude(a) == INFINITY | magnitude(b) == 0 ? NAN : a;
        }
        int distance = scale(a) - scale(b);
        if (distance < -1) {
            return a;
        }
        long divisor = normal(b) >>> 2;
        long rest = normal(a) >>> 3;
        boolean isOdd = false;
        for (int step = 0; step <= distance; step++) {
            isOdd = 2 * rest >= divisor;
            rest = 2 * rest - (isOdd ? divisor : 0);
        }
        boolean goesUp = isNearest && 2 * rest + (isOdd ? 1 : 0) > divisor;
        return (goesUp ? ~a : a) & SIGN | round(goesUp ? divisor - rest : rest, scale(b) + 2);
    }

    /** Gives -1, 0 or 1, and {@code unordered} for NaN. */
    public static int compare(long a, long b, int unordered) {
        long x = a < 0 ? SIGN - a : a;
        long y = b < 0 ? SIGN - b : b;
        return isUnordered(a, b) ? unordered : x < y ? -1 : x > y ? 1 : 0;
    }

    public static long min(long a, long b) {
        return isUnordered(a, b) ? NAN : (a & b) < 0 ? Math.max(a, b) : Math.min(a, b);
    }

    public static long max(long a, long b) {
        return isUnordered(a, b) ? NAN : (a & b) < 0 ? Math.min(a, b) : Math.max(a, b);
    }

    public static long floor(long a) {
        return whole(a, a < 0);
    }

    public static long ceil(long a) {
        return whole(a, a >= 0);
    }

    private static long whole(long a, boolean grows) {
        if (magnitude(a) < ONE) {
            return a & SIGN | (grows & magnitude(a) != 0 ? ONE : 0);
        }
        long fraction = fractionMask(a);
        return a + (grows ? fraction : 0) & ~fraction;
    }

    public static long rint(long a) {
        if (magnitude(a) < ONE) {
            return a & SIGN | (magnitude(a) > HALF ? ONE : 0);
        }
        long fraction = fractionMask(a);
        long odd = fraction & sticky(significand(a) & fraction + 1);
        return a + (fraction >>> 1) + odd & ~fraction;
    }

    /** The bits after the point, for a magnitude of at least 1. */
    private static long fractionMask(long a) {
        return (1L << Math.max(-exponent(a), 0)) - 1;
    }

    public static long toLong(long a) {
        if (exponent(a) > 10) {
            return magnitude(a) > INFINITY ? 0 : a < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        long whole = FixedPoint.shift(significand(a), exponent(a));
        return a < 0 ? -whole : whole;
    }

    public static int toInt(long a) {
        return (int) Math.min(Math.max(toLong(a), Integer.MIN_VALUE), Integer.MAX_VALUE);
    }

    public static long fromLong(long value) {
        return value & SIGN | (value == Long.MIN_VALUE ? ONE + (63L << 52) : round(Math.abs(value), 0));
    }

    public static float toFloat(long a) {
        return Float.intBitsToFloat(toFloatBits(a));
    }

    private static int toFloatBits(long a) {
        int bits = magnitude(a) > INFINITY ? 0x7fc00000 : (int) FixedPoint.round(significand(a), exponent(a), 23, 127);
        return (int) (a >>> 32) & Integer.MIN_VALUE | bits;
    }

    public static long fromFloat(float value) {
        int bits = Float.floatToRawIntBits(value);
        int magnitude = bits & Integer.MAX_VALUE;
        int shift = Math.max(Integer.numberOfLeadingZeros(magnitude) - 8, 0);
        int addedBias = magnitude == 0 ? 0 : magnitude >= 0x7f800000 ? 2047 - 255 : 1023 - 127 - shift;
        return bits & SIGN | ((long) (magnitude << shift) << 29) + ((long) addedBias << 52);
    }
}
