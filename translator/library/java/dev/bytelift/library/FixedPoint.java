package dev.bytelift.library;

/** Arithmetic on significands. A long in "Qn" stands for itself times 2^-n. */
final class FixedPoint {
    private FixedPoint() {
    }

    /** {@code a * b >> distance}, from the whole product. The distance is 1 to 63. */
    static long product(long a, long b, int distance) {
        return Math.multiplyHigh(a, b) << 64 - distance | a * b >>> distance;
    }

    /** The high half of the product, where only {@code b} has no sign. */
    static long productWithUnsigned(long a, long b) {
        return Math.multiplyHigh(a, b) + (b >> 63 & a);
    }

    /** {@code value * 2^distance}, rounded down, modulo 2^64. */
    static long shift(long value, int distance) {
        return distance < 0 ? value >> Math.min(-distance, 63) : distance > 63 ? 0 : value << distance;
    }

    /** Shifts a value that is not negative to the right. The last bit is sticky: it is set if anything was lost. */
    static long shiftSticky(long value, int distance) {
        int limited = Math.min(distance, 63);
        long kept = value >>> limited;
        return kept | sticky(value ^ kept << limited);
    }

    static long sticky(long lost) {
        return lost != 0 ? 1 : 0;
    }

    /** The shift that brings the first bit of a positive value to bit 62. */
    static int headroom(long value) {
        return Long.numberOfLeadingZeros(value) - 1;
    }

    /** The first 63 bits of a positive 128-bit number whose high half has this {@link #headroom}. */
    static long leadingBits(long high, long low, int headroom) {
        return high << headroom | low >>> 1 >>> 63 - headroom | sticky(low << headroom);
    }

    /**
     * The bits of the float or double that is nearest to {@code significand * 2^exponent}, which is not negative.
     * A sticky bit must lie at least two places below the last that is kept.
     */
    static long round(long significand, int exponent, int fractionBits, int bias) {
        int headroom = headroom(significand);
        int biased = exponent - headroom + 62 + bias;
        if (significand == 0 || biased > 2 * bias) {
            return significand == 0 ? 0 : 2L * bias + 1 << fractionBits;
        }
        long aligned = significand << headroom;
        if (biased < 1) {
            aligned = shiftSticky(aligned, 1 - biased);
            biased = 1;
        }
        int dropped = 62 - fractionBits;
        long kept = aligned + (1L << dropped - 1) - 1 + (aligned >>> dropped & 1) >>> dropped;
        // The leading bit, and any carry out of it, count towards the exponent.
        return ((long) (biased - 1) << fractionBits) + kept;
    }

    /** {@code x / y} in Q62 with a sticky bit, where y has 55 bits and x at most as many. */
    static long quotient(long x, long y) {
        long wide = y << 8;
        // The device's estimate of 2^124 / wide, then two steps of Newton's method.
        long inverse = (long) (int) (0x1p60f / (int) (wide >>> 32)) << 32;
        inverse -= Math.multiplyHigh(inverse, product(wide, inverse, 60));
        inverse -= Math.multiplyHigh(inverse, product(wide, inverse, 60));
        long quotient = product(x << 8, inverse, 62);
        quotient += Math.multiplyHigh((x << 62) - quotient * y, inverse) >> 52;
        long rest = (x << 62) - quotient * y;
        quotient += rest < 0 ? -1 : rest >= y ? 1 : 0;
        return quotient | sticky((x << 62) - quotient * y);
    }

    /** The square root of a number from 1 up to 4, from Q52 to Q55 with a sticky bit. */
    static long root(long square) {
        long wide = square << 9;
        // The device's estimate of 1 / root in Q62, then two steps of Newton's method.
        long inverse = (long) (int) (0x1p44f / (float) Math.sqrt((float) (int) (square >>> 24))) << 32;
        inverse = betterInverseRoot(wide, betterInverseRoot(wide, inverse));
        long root = product(wide, inverse, 62) >>> 7;
        long rest = (square << 56) - root * root;
        root += rest < 0 ? -1 : rest > 2 * root ? 1 : 0;
        return root << 1 | sticky((square << 56) - root * root);
    }

    private static long betterInverseRoot(long square, long inverse) {
        return inverse + product(inverse, (1L << 61) - product(product(square, inverse, 62), inverse, 62), 62);
    }
}
