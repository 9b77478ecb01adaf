package dev.bytelift.library;

import static dev.bytelift.library.FixedPoint.headroom;
import static dev.bytelift.library.FixedPoint.productWithUnsigned;
import static dev.bytelift.library.FixedPoint.shift;

/**
 * The transcendental functions of {@link Math} within OpenCL's bounds, for devices without doubles. Each reduces its
 * argument and sums a Taylor series in fixed point, which is far cheaper there than doubles are. The few operators on
 * doubles become calls of {@link SoftDoubles}.
 */
public final class SoftMath {
    private static final double INFINITY = Double.POSITIVE_INFINITY;
    private static final long ONE_Q62 = 1L << 62;
    /** Without a sign. The next 32 bits follow. */
    private static final long LN_2_Q64 = 0xb17217f7d1cf79abL;
    private static final long LN_2_TAIL = 0xc9e3b398L;
    private static final long INVERSE_LN_2_Q30 = 0x5c551d94L;
    private static final long INVERSE_LN_10_Q64 = 0x6f2dec549b9438caL;
    private static final long HALF_PI_Q62 = 0x6487ed5110b4611aL;
    private static final long THIRD_Q64 = 0x5555555555555555L;
    private static final long ROOT_2_Q62 = 0x5a827999fcef3242L;
    /** Below this, an odd function that starts like x rounds to x, and an even one to 1. */
    private static final double SMALL = 0x1p-28;

    private SoftMath() {
    }

    /** A finite x other than zero is {@code normal(x) * 2^scale(x)}, apart from its sign. */
    private static long normal(double x) {
        return SoftDoubles.normal(Double.doubleToRawLongBits(x));
    }

    private static int scale(double x) {
        return SoftDoubles.scale(Double.doubleToRawLongBits(x));
    }

    private static boolean hasSign(double x) {
        return Double.doubleToRawLongBits(x) < 0;
    }

    private static long signed(double x) {
        return hasSign(x) ? -normal(x) : normal(x);
    }

    /** The double that is nearest to {@code significand * 2^scale}. */
    public static double nearest(long significand, int scale) {
        return Double.longBitsToDouble(significand & Long.MIN_VALUE | SoftDoubles.round(Math.abs(significand), scale));
    }

    /** {@code c + c z / (n + 1) + ...}, where each term takes {@code step} more factors of a factorial. z is in Q63. */
    private static long factorialSeries(long z, long c, int n, int step, int last) {
        long next = c / (n + 1) / (step == 1 ? 1 : n + 2);
        return n >= last ? c : c + 2 * Math.multiplyHigh(z, factorialSeries(z, next, n + step, step, last));
    }

    /** {@code z / n + z^2 / (n + 2) + ...}, all in Q64. */
    private static long oddSeries(long z, int n, int last) {
        return Math.multiplyHigh(z, Long.MAX_VALUE / n * 2 + (n >= last ? 0 : oddSeries(z, n + 2, last)));
    }

    // Powers of e. With x = k ln 2 + r, they are 2^k e^r.

    private static int doublings(long x, int scale) {
        return (int) (shift(x, scale + 20) * INVERSE_LN_2_Q30 + (1L << 49) >> 50);
    }

    /** r in Q63. Its terms wrap round, but it does not. */
    private static long reduced(long x, int scale, int k) {
        return shift(x, scale + 64) - k * LN_2_Q64 - (k * LN_2_TAIL >> 32) >> 1;
    }

    /** {@code (e^r - 1) / r} in Q62. */
    public static long growth(long r) {
        return factorialSeries(r, ONE_Q62, 1, 1, 14);
    }

    /** {@code e^(x * 2^scale) * 2^extra} */
    public static double exponential(long x, int scale, int extra) {
        if (x != 0 && 62 - headroom(Math.abs(x)) + scale >= 10) {
            return x < 0 ? 0 : INFINITY;
        }
        int k = doublings(x, scale);
        long r = reduced(x, scale, k);
        return nearest(ONE_Q62 + 2 * Math.multiplyHigh(r, growth(r)), k - 62 + extra);
    }

    public static double exp(double x) {
        return x != x ? x : exponential(signed(x), scale(x), 0);
    }

    public static double expm1(double x) {
        if (!(Math.abs(x) < 40) || x == 0) {
            return x > 0 ? exp(x) : x < 0 ? -1 : x;
        }
        int k = doublings(signed(x), scale(x));
        long r = reduced(signed(x), scale(x), k);
        long growth = growth(r);
        if (k == 0) {
            return nearest(Math.multiplyHigh(signed(x), growth), scale(x) + 2);
        }
        long power = ONE_Q62 + 2 * Math.multiplyHigh(r, growth);
        return nearest(k > 0 ? power - (ONE_Q62 >> k) : (power >> -k) - ONE_Q62, Math.max(k, 0) - 62);
    }

    public static double sinh(double x) {
        double size = Math.abs(x);
        if (!(size >= SMALL)) {
            return x;
        }
        if (size > 22) {
            return Math.copySign(exponential(normal(x), scale(x), -1), x);
        }
        double t = expm1(size);
        return Math.copySign(0.5 * (t + t / (t + 1)), x);
    }

    public static double cosh(double x) {
        double half = exponential(normal(x), scale(x), -1);
        return x != x ? x : half + 0.25 / half;
    }

    public static double tanh(double x) {
        double size = Math.abs(x);
        if (!(size >= SMALL)) {
            return x;
        }
        double t = expm1(2 * Math.min(size, 22));
        return Math.copySign(t / (t + 2), x);
    }

    // Logarithms. With x = 2^k m and s = (m - 1) / (m + 1), they are k ln 2 + 2 (s + s^3 / 3 + ...).

    /** 1, in the units of {@code normal(x) >>> 10} that bring m nearest to it. */
    private static long unit(double x) {
        return normal(x) > ROOT_2_Q62 ? 1L << 53 : 1L << 52;
    }

    private static int octave(double x) {
        return scale(x) + (normal(x) > ROOT_2_Q62 ? 63 : 62);
    }

    /** The shift that makes the numerator of s more than half its doubled denominator, but less than all of it. */
    private static int numeratorShift(double x) {
        long m = normal(x) >>> 10;
        long numerator = Math.abs(m - unit(x));
        int shift = headroom(numerator) - 8;
        return numerator << shift >= 2 * (m + unit(x)) ? shift - 1 : shift;
    }

    /** The logarithm of a positive, finite x is {@code logarithm(x) * 2^logScale(x)}. */
    private static int logScale(double x) {
        return octave(x) == 0 ? -60 - numeratorShift(x) : -31 - Integer.numberOfLeadingZeros(Math.abs(octave(x)));
    }

    /** About 60 of its bits are right, which {@link #pow} needs. */
    public static long logarithm(double x) {
        long m = normal(x) >>> 10;
        int shift = numeratorShift(x);
        long s = FixedPoint.quotient(Math.abs(m - unit(x)) << shift, 2 * (m + unit(x)));
        long fixed = shift(s, 3 - shift);
        long sum = s + Math.multiplyHigh(s, oddSeries(Math.multiplyHigh(fixed, fixed), 3, 23));
        int scale = logScale(x);
        long fraction = shift(m < unit(x) ? -sum : sum, -60 - shift - scale);
        return productWithUnsigned((long) octave(x) << -scale, LN_2_Q64) + fraction;
    }

    private static boolean hasLogarithm(double x) {
        long bits = Double.doubleToRawLongBits(x);
        return bits > 0 & bits < SoftDoubles.INFINITY;
    }

    private static double specialLogarithm(double x) {
        return x == 0 ? -INFINITY : x < 0 ? Double.NaN : x;
    }

    public static double log(double x) {
        return hasLogarithm(x) ? nearest(logarithm(x), logScale(x)) : specialLogarithm(x);
    }

    public static double log10(double x) {
        return hasLogarithm(x) ? nearest(Math.multiplyHigh(logarithm(x), INVERSE_LN_10_Q64), logScale(x))
                : specialLogarithm(x);
    }

    /** The last term makes up for the rounding of the sum. */
    public static double log1p(double x) {
        double sum = 1 + x;
        if (sum == 1) {
            return x;
        }
        return hasLogarithm(sum) ? log(sum) + (x - (sum - 1)) / sum : specialLogarithm(sum);
    }

    public static double cbrt(double x) {
        if (!hasLogarithm(Math.abs(x))) {
            return x;
        }
        int third = (scale(x) + 62 + 1200) / 3 - 400;
        double rest = nearest(normal(x), scale(x) - 3 * third);
        return Math.copySign(exponential(Math.multiplyHigh(logarithm(rest), THIRD_Q64), logScale(rest), third), x);
    }

    public static double pow(double x, double y) {
        if (y == 0 || y == 1 || y == 2) {
            return y == 0 ? 1 : y == 1 ? x : x * x;
        }
        double size = Math.abs(x);
        if (x != x || y != y || size == 1 && Math.abs(y) == INFINITY) {
            return Double.NaN;
        }
        boolean isWhole = Math.rint(y) == y;
        boolean isNegative = hasSign(x) && isWhole && Math.abs(y) < 0x1p53 && ((long) y & 1) != 0;
        double power;
        if (!hasLogarithm(size) || Math.abs(y) == INFINITY) {
            power = size > 1 == y > 0 ? INFINITY : 0;
        } else if (x < 0 && !isWhole) {
            power = Double.NaN;
        } else {
            power = isWhole && Math.abs(y) <= 1074 ? wholePower(size, (int) y) : inexactPower(size, y);
        }
        return isNegative ? -power : power;
    }

    /** Java promises the exact result where a double can hold it. */
    private static double wholePower(double x, int n) {
        int zeros = Long.numberOfTrailingZeros(normal(x));
        long odd = normal(x) >>> zeros;
        long power = 1;
        int left = odd == 1 ? 0 : n;
        for (; left > 0 && headroom(power) + headroom(odd) >= 63; left--) {
            power *= odd;
        }
        return left == 0 ? nearest(power, (scale(x) + zeros) * n) : inexactPower(x, n);
    }

    public static double inexactPower(double x, double y) {
        long logarithm = logarithm(x);
        int headroom = headroom(Math.abs(logarithm));
        long exponent = FixedPoint.product(logarithm << headroom, signed(y), 63);
        return exponential(exponent, logScale(x) - headroom + scale(y) + 63, 0);
    }

    // Angles.

    /** The bits of 2 / pi after the point, 64 at a time, with zeros before them. */
    public static long twoOverPi(int word) {
        return switch (word) {
            case 0 -> 0xA2F9836E4E441529L;
            case 1 -> 0xFC2757D1F534DDC0L;
            case 2 -> 0xDB6295993C439041L;
            case 3 -> 0xFE5163ABDEBBC561L;
            case 4 -> 0xB7246E3A424DD2E0L;
            case 5 -> 0x06492EEA09D1921CL;
            case 6 -> 0xFE1DEB1CB129A73EL;
            case 7 -> 0xE88235F52EBB4484L;
            case 8 -> 0xE99C7026B45F7E41L;
            case 9 -> 0x3991D639835339F4L;
            case 10 -> 0x9C845F8BBDF9283BL;
            case 11 -> 0x1FF897FFDE05980FL;
            case 12 -> 0xEF2F118B5A0A6D1FL;
            case 13 -> 0x6D367ECF27CB09B7L;
            case 14 -> 0x4F463F669E5FEA2DL;
            case 15 -> 0x7527BAC7EBE5F17BL;
            case 16 -> 0x3D0739F78A5292EAL;
            case 17 -> 0x6BFB5FB11F8D5D08L;
            case 18 -> 0x56033046FC7B6BABL;
            default -> 0;
        };
    }

    private static long twoOverPiFrom(int word, int bit) {
        return twoOverPi(word) << bit | twoOverPi(word + 1) >>> 1 >>> 63 - bit;
    }

    /**
     * {@code sin(|x| + quarters * pi / 2)}, for an x that is not small. Only those bits of 2 / pi are used that do not
     * give whole turns (Payne and Hanek, "Radian reduction for trigonometric functions", 1983).
     */
    public static double sine(double x, int quarters) {
        if (!(Math.abs(x) < INFINITY)) {
            return Double.NaN;
        }
        long m = normal(x) >>> 10;
        int word = scale(x) + 8 >> 6;
        int bit = scale(x) + 8 & 63;
        // The angle in quarter turns, modulo 4, in Q126.
        long middle = twoOverPiFrom(word + 1, bit);
        long low = m * middle + productWithUnsigned(m, twoOverPiFrom(word + 2, bit));
        long high = m * twoOverPiFrom(word, bit) + productWithUnsigned(m, middle) + SoftDoubles.carry(low, m * middle);
        int quadrant = (int) (high + (1L << 61) >>> 62) + quarters;
        long sign = high << 2 >> 63;
        high = high << 2 >> 2 ^ sign;
        int headroom = headroom(high);
        long r = Math.multiplyHigh(FixedPoint.leadingBits(high, low ^ sign, headroom), HALF_PI_Q62);
        long fixed = shift(r, 3 - headroom);
        long z = -2 * Math.multiplyHigh(fixed, fixed);
        double result = (quadrant & 1) != 0 ? nearest(factorialSeries(z, ONE_Q62, 0, 2, 18), -62)
                : nearest(Math.multiplyHigh((r ^ sign) - sign, factorialSeries(z, ONE_Q62, 1, 2, 17)), -58 - headroom);
        return (quadrant & 2) != 0 ? -result : result;
    }

    public static double sin(double x) {
        return Math.abs(x) < SMALL ? x : sine(x, hasSign(x) ? 2 : 0);
    }

    public static double cos(double x) {
        return Math.abs(x) < SMALL ? 1 : sine(x, 1);
    }

    public static double tan(double x) {
        return sin(x) / cos(x);
    }

    public static double atan2(double y, double x) {
        double small = Math.min(Math.abs(y), Math.abs(x));
        double large = Math.max(Math.abs(y), Math.abs(x));
        if (large != large) {
            return large;
        }
        double slope = small == 0 ? 0 : small == large ? 1 : small / large;
        boolean isSteep = slope > 0.4142;
        double u = isSteep ? (slope - 1) / (slope + 1) : slope;
        long fixed = shift(normal(u), scale(u) + 64);
        long tail = oddSeries(-Math.multiplyHigh(fixed, fixed), 3, 43);
        double angle = nearest(signed(u) + Math.multiplyHigh(signed(u), tail), scale(u));
        angle = isSteep ? Math.PI / 4 + angle : angle;
        angle = Math.abs(y) > Math.abs(x) ? Math.PI / 2 - angle : angle;
        return Math.copySign(hasSign(x) ? Math.PI - angle : angle, y);
    }

    public static double atan(double x) {
        return atan2(x, 1);
    }

    public static double asin(double x) {
        return atan2(x, Math.sqrt(Math.fma(-x, x, 1)));
    }

    public static double acos(double x) {
        return atan2(Math.sqrt(Math.fma(-x, x, 1)), x);
    }

    public static double hypot(double x, double y) {
        if (Math.abs(x) == INFINITY || Math.abs(y) == INFINITY) {
            return INFINITY;
        }
        double large = Math.max(Math.abs(x), Math.abs(y));
        if (!hasLogarithm(large)) {
            return large;
        }
        double a = nearest(normal(x), scale(x) - scale(large));
        double b = nearest(normal(y), scale(y) - scale(large));
        double root = Math.sqrt(a * a + b * b);
        return nearest(normal(root), scale(root) + scale(large));
    }
}
