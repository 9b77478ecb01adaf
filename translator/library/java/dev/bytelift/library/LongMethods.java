package dev.bytelift.library;

/** The numeric methods of {@link Long} that are not intrinsics. */
public final class LongMethods {
    private LongMethods() {
    }

    public static int hashCode(long x) {
        return (int) (x >>> 32) ^ (int) x;
    }

    public static int compare(long x, long y) {
        return (x > y ? 1 : 0) - (x < y ? 1 : 0);
    }

    public static int compareUnsigned(long x, long y) {
        return compare(x ^ Long.MIN_VALUE, y ^ Long.MIN_VALUE);
    }

    public static int signum(long x) {
        return compare(x, 0);
    }

    public static long sum(long x, long y) {
        return x + y;
    }

    public static long min(long x, long y) {
        return Math.min(x, y);
    }

    public static long max(long x, long y) {
        return Math.max(x, y);
    }

    public static long highestOneBit(long x) {
        return x == 0 ? 0 : 1L << (63 - Long.numberOfLeadingZeros(x));
    }

    public static long lowestOneBit(long x) {
        return x & -x;
    }

    public static int numberOfTrailingZeros(long x) {
        return Long.bitCount(~x & (x - 1));
    }

    public static long rotateLeft(long x, int distance) {
        return x << distance | x >>> -distance;
    }

    public static long rotateRight(long x, int distance) {
        return x >>> distance | x << -distance;
    }

    public static long reverseBytes(long x) {
        return join(IntegerMethods.reverseBytes((int) x), IntegerMethods.reverseBytes((int) (x >>> 32)));
    }

    public static long reverse(long x) {
        return join(IntegerMethods.reverse((int) x), IntegerMethods.reverse((int) (x >>> 32)));
    }

    private static long join(int high, int low) {
        return (long) high << 32 | IntegerMethods.toUnsignedLong(low);
    }

    public static long compress(long x, long mask) {
        long result = 0;
        long packed = 1;
        for (long rest = mask; rest != 0; rest &= rest - 1) {
            result |= (x & lowestOneBit(rest)) != 0 ? packed : 0;
            packed <<= 1;
        }
        return result;
    }

    public static long expand(long x, long mask) {
        long result = 0;
        long packed = 1;
        for (long rest = mask; rest != 0; rest &= rest - 1) {
            result |= (x & packed) != 0 ? lowestOneBit(rest) : 0;
            packed <<= 1;
        }
        return result;
    }
}
