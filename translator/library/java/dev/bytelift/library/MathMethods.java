package dev.bytelift.library;

/** The exactly specified methods of {@link Math} and {@link StrictMath} that are not intrinsics. */
public final class MathMethods {
    private MathMethods() {
    }

    public static int addExact(int x, int y) {
        int sum = x + y;
        if (((sum ^ x) & ~(x ^ y)) < 0) {
            throw new ArithmeticException("integer overflow");
        }
        return sum;
    }

    public static int subtractExact(int x, int y) {
        int difference = x - y;
        if (((difference ^ x) & ~(difference ^ y) & (x ^ y)) < 0) {
            throw new ArithmeticException("integer overflow");
        }
        return difference;
    }

    public static int incrementExact(int x) {
        if (x == Integer.MAX_VALUE) {
            throw new ArithmeticException("integer overflow");
        }
        return x + 1;
    }

    public static int decrementExact(int x) {
        if (x == Integer.MIN_VALUE) {
            throw new ArithmeticException("integer overflow");
        }
        return x - 1;
    }

    public static int negateExact(int x) {
        if (x == Integer.MIN_VALUE) {
            throw new ArithmeticException("integer overflow");
        }
        return -x;
    }

    public static int absExact(int x) {
        if (x == Integer.MIN_VALUE) {
            throw new ArithmeticException("Overflow to represent absolute value of Integer.MIN_VALUE");
        }
        return Math.abs(x);
    }

    public static int divideExact(int x, int y) {
        checkQuotient(x, y);
        return x / y;
    }

    public static int floorDivExact(int x, int y) {
        checkQuotient(x, y);
        return floorDiv(x, y);
    }

    public static int ceilDivExact(int x, int y) {
        checkQuotient(x, y);
        return ceilDiv(x, y);
    }

    private static void checkQuotient(int x, int y) {
        if (x == Integer.MIN_VALUE && y == -1) {
            throw new ArithmeticException("integer overflow");
        }
    }

    public static long addExact(long x, long y) {
        long sum = x + y;
        if (((sum ^ x) & ~(x ^ y)) < 0) {
            throw new ArithmeticException("long overflow");
        }
        return sum;
    }

    public static long subtractExact(long x, long y) {
        long difference = x - y;
        if (((difference ^ x) & ~(difference ^ y) & (x ^ y)) < 0) {
            throw new ArithmeticException("long overflow");
        }
        return difference;
    }

    public static long incrementExact(long x) {
        if (x == Long.MAX_VALUE) {
            throw new ArithmeticException("long overflow");
        }
        return x + 1;
    }

    public static long decrementExact(long x) {
        if (x == Long.MIN_VALUE) {
            throw new ArithmeticException("long overflow");
        }
        return x - 1;
    }

    public static long negateExact(long x) {
        if (x == Long.MIN_VALUE) {
            throw new ArithmeticException("long overflow");
        }
        return -x;
    }

    public static long absExact(long x) {
        if (x == Long.MIN_VALUE) {
            throw new ArithmeticException("Overflow to represent absolute value of Long.MIN_VALUE");
        }
        return Math.abs(x);
    }

    public static long divideExact(long x, long y) {
        checkQuotient(x, y);
        return x / y;
    }

    public static long floorDivExact(long x, long y) {
        checkQuotient(x, y);
        return floorDiv(x, y);
    }

    public static long ceilDivExact(long x, long y) {
        checkQuotient(x, y);
        return ceilDiv(x, y);
    }

    private static void checkQuotient(long x, long y) {
        if (x == Long.MIN_VALUE && y == -1) {
            throw new ArithmeticException("long overflow");
        }
    }

    public static int toIntExact(long x) {
        if (x < Integer.MIN_VALUE || x > Integer.MAX_VALUE) {
            throw new ArithmeticException("integer overflow");
        }
        return (int) x;
    }

    public static long multiplyFull(int x, int y) {
        return (long) x * y;
    }

    public static int multiplyExact(int x, int y) {
        return toIntExact((long) x * y);
    }

    public static long multiplyExact(long x, int y) {
        return multiplyExact(x, (long) y);
    }

    public static long multiplyExact(long x, long y) {
        long low = x * y;
        if (Math.multiplyHigh(x, y) != low >> 63) {
            throw new ArithmeticException("long overflow");
        }
        return low;
    }

    public static int unsignedMultiplyExact(int x, int y) {
        long product = IntegerMethods.toUnsignedLong(x) * IntegerMethods.toUnsignedLong(y);
        if (product >>> 32 != 0) {
            throw new ArithmeticException("unsigned integer overflow");
        }
        return (int) product;
    }

    public static long unsignedMultiplyExact(long x, int y) {
        return unsignedMultiplyExact(x, IntegerMethods.toUnsignedLong(y));
    }

    public static long unsignedMultiplyExact(long x, long y) {
        long high = Math.multiplyHigh(x, y) + (x >> 63 & y) + (y >> 63 & x);
        if (high != 0) {
            throw new ArithmeticException("unsigned long overflow");
        }
        return x * y;
    }

    /** Works from the top bit of n down, so no partial result is larger than the answer. */
    public static int powExact(int x, int n) {
        checkExponent(n);
        int power = 1;
        for (int bit = IntegerMethods.highestOneBit(n); bit != 0; bit >>>= 1) {
            power = multiplyExact(multiplyExact(power, power), (n & bit) != 0 ? x : 1);
        }
        return power;
    }

    public static long powExact(long x, int n) {
        checkExponent(n);
        long power = 1;
        for (int bit = IntegerMethods.highestOneBit(n); bit != 0; bit >>>= 1) {
            power = multiplyExact(multiplyExact(power, power), (n & bit) != 0 ? x : 1);
        }
        return power;
    }

    public static int unsignedPowExact(int x, int n) {
        checkExponent(n);
        int power = 1;
        for (int bit = IntegerMethods.highestOneBit(n); bit != 0; bit >>>= 1) {
            power = unsignedMultiplyExact(unsignedMultiplyExact(power, power), (n & bit) != 0 ? x : 1);
        }
        return power;
    }

    public static long unsignedPowExact(long x, int n) {
        checkExponent(n);
        long power = 1;
        for (int bit = IntegerMethods.highestOneBit(n); bit != 0; bit >>>= 1) {
            power = unsignedMultiplyExact(unsignedMultiplyExact(power, power), (n & bit) != 0 ? x : 1);
        }
        return power;
    }

    private static void checkExponent(int n) {
        if (n < 0) {
            throw new ArithmeticException("negative exponent");
        }
    }

    public static int floorDiv(int x, int y) {
        int quotient = x / y;
        int remainder = x - quotient * y;
        return (y > 0 ? remainder < 0 : remainder > 0) ? quotient - 1 : quotient;
    }

    public static int ceilDiv(int x, int y) {
        int quotient = x / y;
        int remainder = x - quotient * y;
        return (y > 0 ? remainder > 0 : remainder < 0) ? quotient + 1 : quotient;
    }

    /** Compares signs outright, so that the range analysis finds the bounds of the result. */
    public static int floorMod(int x, int y) {
        int remainder = x % y;
        if (y > 0) {
            return remainder < 0 ? remainder + y : remainder;
        }
        return remainder > 0 ? remainder + y : remainder;
    }

    public static int ceilMod(int x, int y) {
        int remainder = x % y;
        if (y > 0) {
            return remainder > 0 ? remainder - y : remainder;
        }
        return remainder < 0 ? remainder - y : remainder;
    }

    public static long floorDiv(long x, long y) {
        long quotient = x / y;
        long remainder = x - quotient * y;
        return (y > 0 ? remainder < 0 : remainder > 0) ? quotient - 1 : quotient;
    }

    public static long ceilDiv(long x, long y) {
        long quotient = x / y;
        long remainder = x - quotient * y;
        return (y > 0 ? remainder > 0 : remainder < 0) ? quotient + 1 : quotient;
    }

    public static long floorMod(long x, long y) {
        long remainder = x % y;
        if (y > 0) {
            return remainder < 0 ? remainder + y : remainder;
        }
        return remainder > 0 ? remainder + y : remainder;
    }

    public static long ceilMod(long x, long y) {
        long remainder = x % y;
        if (y > 0) {
            return remainder > 0 ? remainder - y : remainder;
        }
        return remainder < 0 ? remainder - y : remainder;
    }

    public static long floorDiv(long x, int y) {
        return floorDiv(x, (long) y);
    }

    public static long ceilDiv(long x, int y) {
        return ceilDiv(x, (long) y);
    }

    public static int floorMod(long x, int y) {
        return (int) floorMod(x, (long) y);
    }

    public static int ceilMod(long x, int y) {
        return (int) ceilMod(x, (long) y);
    }

    public static int clamp(long value, int min, int max) {
        if (min > max) {
            throw new IllegalArgumentException(min + " > " + max);
        }
        return (int) Math.min(Math.max(value, min), max);
    }

    public static long clamp(long value, long min, long max) {
        if (min > max) {
            throw new IllegalArgumentException(min + " > " + max);
        }
        return Math.min(Math.max(value, min), max);
    }

    public static float clamp(float value, float min, float max) {
        if (min != min) {
            throw new IllegalArgumentException("min is NaN");
        }
        if (max != max) {
            throw new IllegalArgumentException("max is NaN");
        }
        if (FloatMethods.compare(min, max) > 0) {
            throw new IllegalArgumentException(min + " > " + max);
        }
        return Math.min(Math.max(value, min), max);
    }

    /** Adding a half would round twice. The fraction is always exact. */
    public static int round(float x) {
        int whole = (int) x;
        float fraction = Math.abs(x) < 0x1p23f ? x - whole : 0;
        return whole + (fraction >= 0.5f ? 1 : 0) - (fraction < -0.5f ? 1 : 0);
    }

    public static float signum(float x) {
        return x > 0 ? 1 : x < 0 ? -1 : x;
    }

    public static int getExponent(float x) {
        return (Float.floatToRawIntBits(x) >> 23 & 0xff) - Float.MAX_EXPONENT;
    }

    public static float ulp(float x) {
        int biased = getExponent(x) + Float.MAX_EXPONENT;
        int bits = biased > 23 ? (biased - 23) << 23 : 1 << Math.max(biased - 1, 0);
        return biased == 0xff ? Math.abs(x) : Float.intBitsToFloat(bits);
    }

    public static float nextUp(float x) {
        int bits = x == 0 ? 0 : Float.floatToRawIntBits(x);
        return x < Float.POSITIVE_INFINITY ? Float.intBitsToFloat(bits < 0 ? bits - 1 : bits + 1) : x;
    }

    public static float nextDown(float x) {
        return -nextUp(-x);
    }

    public static float nextAfter(float start, double direction) {
        if (start < direction) {
            return nextUp(start);
        }
        return start > direction ? nextDown(start) : start != start ? start : (float) direction;
    }

    /** The largest step comes last: if an earlier one had to round, the result is zero anyway. */
    public static float scalb(float x, int n) {
        int last = floatExponent(n);
        int middle = floatExponent(n - last);
        int first = floatExponent(n - last - middle);
        return x * floatPowerOfTwo(first) * floatPowerOfTwo(middle) * floatPowerOfTwo(last);
    }

    private static int floatExponent(int n) {
        return Math.min(Math.max(n, Float.MIN_EXPONENT), Float.MAX_EXPONENT);
    }

    private static float floatPowerOfTwo(int n) {
        return Float.intBitsToFloat((n + Float.MAX_EXPONENT) << 23);
    }

    public static double clamp(double value, double min, double max) {
        if (min != min) {
            throw new IllegalArgumentException("min is NaN");
        }
        if (max != max) {
            throw new IllegalArgumentException("max is NaN");
        }
        if (DoubleMethods.compare(min, max) > 0) {
            throw new IllegalArgumentException(min + " > " + max);
        }
        return Math.min(Math.max(value, min), max);
    }

    public static long round(double x) {
        long whole = (long) x;
        double fraction = Math.abs(x) < 0x1p52 ? x - whole : 0;
        return whole + (fraction >= 0.5 ? 1 : 0) - (fraction < -0.5 ? 1 : 0);
    }

    public static double signum(double x) {
        return x > 0 ? 1 : x < 0 ? -1 : x;
    }

    public static int getExponent(double x) {
        return (int) (Double.doubleToRawLongBits(x) >> 52 & 0x7ff) - Double.MAX_EXPONENT;
    }

    public static double ulp(double x) {
        int biased = getExponent(x) + Double.MAX_EXPONENT;
        long bits = biased > 52 ? (long) (biased - 52) << 52 : 1L << Math.max(biased - 1, 0);
        return biased == 0x7ff ? Math.abs(x) : Double.longBitsToDouble(bits);
    }

    public static double nextUp(double x) {
        long bits = x == 0 ? 0 : Double.doubleToRawLongBits(x);
        return x < Double.POSITIVE_INFINITY ? Double.longBitsToDouble(bits < 0 ? bits - 1 : bits + 1) : x;
    }

    public static double nextDown(double x) {
        return -nextUp(-x);
    }

    public static double nextAfter(double start, double direction) {
        if (start < direction) {
            return nextUp(start);
        }
        return start > direction ? nextDown(start) : start != start ? start : direction;
    }

    public static double scalb(double x, int n) {
        int last = doubleExponent(n);
        int middle = doubleExponent(n - last);
        int first = doubleExponent(n - last - middle);
        return x * doublePowerOfTwo(first) * doublePowerOfTwo(middle) * doublePowerOfTwo(last);
    }

    private static int doubleExponent(int n) {
        return Math.min(Math.max(n, Double.MIN_EXPONENT), Double.MAX_EXPONENT);
    }

    private static double doublePowerOfTwo(int n) {
        return Double.longBitsToDouble((long) (n + Double.MAX_EXPONENT) << 52);
    }

    public static double toRadians(double degrees) {
        return degrees * (Math.PI / 180);
    }

    public static double toDegrees(double radians) {
        return radians * (180 / Math.PI);
    }
}
